"""The scanner of #include lines reads them as g++ does."""

import subprocess

from hypothesis import given, settings
from hypothesis import strategies as st

from grader.cuda.compiler.source.include_lines import include_lines, with_includes_replaced

FORMS = ['#include "{}"', "  #  include <{}>", '#include"{}" // why', "// #include <{}>", 'char* s = "#include <{}>";']
FORMS += ['#define H{n} "{}"\n#include H{n}', "#define H{n} <{}>\n#include H{n} /* why */", '#define DATA{n} "{}"']


@settings(max_examples=20)
@given(st.lists(st.sampled_from(FORMS), max_size=6))
def test_it_finds_what_the_preprocessor_does(forms):
    text = "\n".join(form.format(f"dir/h{n}.h", n=n) for n, form in enumerate(forms)) + "\n"
    rule = subprocess.check_output(["g++", "-x", "c++", "-M", "-MG", "-nostdinc", "-I.", "-"], input=text, text=True)
    assert [line.name for line in include_lines(text)] == [word for word in rule.split() if word.endswith(".h")]


def test_a_macro_may_be_defined_elsewhere_but_only_once():
    text = '#include "a\\b.h" // stays\n#include KERNEL\n'
    one, other = '#define KERNEL "one.cu"', '#define KERNEL "other.cu"'
    assert with_includes_replaced(text, lambda line: line.name, [one]) == "a/b.h // stays\none.cu\n"
    assert [line.name for line in include_lines(text, [one, other])] == ["a/b.h"]
