import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.cuda.compiler import outline, with_macro
from grader.cuda.compiler.device.text import device_text
from grader.cuda.compiler.host.text import host_text
from grader.cuda.compiler.source.declarations import declared_names, split_class, split_declarations
from grader.cuda.compiler.source.mistakes import wrong_launches
from grader.cuda.compiler.tokens import tokenize

FILE = """\
#include <stdio.h> // why
#define SIZE \\
    16
/* void gone() {} */
struct Matrix { int n; };
void run(Matrix);
__global__ void
kernel(Matrix m) {
#pragma unroll
    printf("} // ");
}
"""


def test_outline():
    assert [(d.name, d.first_line, d.last_line, d.is_function) for d in outline(FILE)] == [
        ("#include<stdio.h>", 1, 1, False),
        ("SIZE", 2, 3, False),
        ("Matrix", 5, 5, False),
        ("run", 6, 6, True),
        ("kernel", 7, 11, True),
    ]


def test_comments_and_whitespace_are_no_edits():
    retyped = FILE.replace("// why", "").replace("\\\n", "/* side */").replace("int n;", "\n\tint  n ; // n\n")
    assert [d.tokens for d in outline(retyped.replace("\n", "\r\n"))] == [d.tokens for d in outline(FILE)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("#define N 16 // side\r\n#define NN 16", "#define N 5 // side\r\n#define NN 16"),
        ("// #define N 8\n  #  define N (4 * 4)", "// #define N 8\n  #  define N 5"),
        ("#define N 4 * \\\n 4\nint x;", "#define N 5 \\\n\nint x;"),
        ("static const unsigned M = 1, N = f(4, 4); int x = N;", "static const unsigned M = 1, N = 5; int x = N;"),
        ("constexpr int N{16};", "constexpr int N{5};"),
        ("enum { N = 16 };", "enum { N = 5 };"),
    ],
)
def test_with_macro_changes_only_the_value(before, after):
    assert with_macro({"a.h": before, "b.cu": "N"}, "N", 5) == {"a.h": after, "b.cu": "N"}


@pytest.mark.parametrize("text", ["/* #define N 16 */", "#define N(x) x", "int N = 16;", 'char* s = "const N = 1;";'])
def test_with_macro_finds_none(text):
    assert with_macro({"a.h": text}, "N", 5) is None


WORDS = (
    "{ } ( ) ; , < > <<< >>> [ ] = : :: * k T void struct enum namespace template operator public __global__ __device__"
)


@given(st.lists(st.sampled_from([*WORDS.split(), "void k(", "__global__ void k(", "\n#pragma x\n"]), max_size=25))
def test_any_text_is_cut_up_with_nothing_lost(words):
    tokens = tokenize(" ".join(words))
    declarations = split_declarations(tokens)
    assert [token for declaration in declarations for token in declaration.tokens] == tokens
    for declaration in declarations:
        declared_names(declaration), split_class(declaration)
    (
        host_text(declarations, False, False),
        device_text(declarations, [], [], prints=True),
        wrong_launches(declarations),
        outline(" ".join(words)),
    )
