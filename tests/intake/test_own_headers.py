"""A student's own header is used, although we have one of the same name."""

import json

import pytest
from support import mmgrade, write_files

from grader.cuda.compiler import Project
from grader.rubric.load import load_rubric

LIBWB = load_rubric("libwb")
LAB = LIBWB.code.solution["template.cu"].replace("#define TILE 16", "").replace("<wb.h>", '"wb.h"')
# It takes its files by position, and makes up the matrices.
STAND_IN = """#pragma once
#define TILE 16
struct wbArg_t { int argc; char** argv; };
inline wbArg_t wbArg_read(int argc, char** argv) { return {argc, argv}; }
#define wbArg_getInputFile(args, index) args.argv[index + 1]
inline float* wbImport(const char*, int* rows, int* columns) { *rows = *columns = 2; return new float[4]{1, 2, 3, 4}; }
inline void wbSolution(wbArg_t, float* c, int, int) { printf("mine %g\\n", c[0]); }
"""


def host(sources, **options):
    with Project(sources, ["a.cu"], **options) as project:
        return project.host()


@pytest.mark.parametrize("line", ["<wb.h>", '"cutil.h"', "<helper_cuda.h>", '"omp.h"', '"device_functions.h"'])
def test_it_is_compiled_in_place_of_ours(line):
    clashing = "struct wbArg_t {}; enum CUTBoolean {}; int ftoi; int omp_get_wtime;"
    built = host({"a.cu": f"#include {line}\n{clashing}\nint main() {{ return MINE; }}", line[1:-1]: "#define MINE 0"})
    assert built.library, built.diagnostics


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("cutil.h", "#include <sdk/missing.h>"),
        ("cutil.h", "int cutCreateTimer(unsigned*);"),
        ("cutil.h", "#include <cutil.h>\n#define timer mine"),
        ("cuda_runtime.h", "#define cutCreateTimer ?"),
    ],
)
def test_ours_is_used_if_theirs_is_only_a_part_of_the_library(name, header):
    main = "#include <cuda_runtime.h>\n#include <cutil.h>\nint main() { unsigned timer; cutCreateTimer(&timer); }"
    built = host({"a.cu": main, name: header})
    assert built.library, built.diagnostics


def test_a_mistake_in_it_is_reported_there():
    [error] = host({"a.cu": '#include "wb.h"\nint a = A, b = B;', "wb.h": "enum { A, B };\nint c = typo;"}).diagnostics
    assert (error.kind, error.place.file, error.place.line) == ("error", "wb.h", 2)


def test_run_takes_it_whole_and_grading_puts_in_our_input_and_output(tmp_path):
    write_files(tmp_path, {"ada/template.cu": LAB, "ada/wb.h": STAND_IN})
    ran = mmgrade("run", "ada/template.cu", "a", "b", "--device", "cpu", cwd=tmp_path)
    assert (ran.returncode, ran.stdout) == (0, "mine 7\n"), ran.stderr
    checked = mmgrade("check", "ada", "--rubric", "libwb", "--device", "cpu", "--out", "out", cwd=tmp_path)
    result = json.loads((tmp_path / "out/result.json").read_text())
    assert (checked.returncode, result["score"]) == (0, 65), checked.stdout


def test_a_use_of_it_that_ours_cannot_serve_is_not_the_student_s_error(read):
    submission = read({"template.cu": LAB.replace("return 0", "return args.argc"), "wb.h": STAND_IN}, rubric=LIBWB)
    with Project(submission.sources, ["template.cu"]) as project:
        assert [problem.kind for problem in project.host().diagnostics] == ["unsupported"]


@pytest.mark.parametrize(
    "files",
    [
        {"template.cu": STAND_IN + LAB, "wb.h": ""},
        {"template.cu": LAB.replace("wbSolution", "done"), "wb.h": STAND_IN + "#define done wbSolution"},
    ],
    ids=["defined in the program", "called from the header"],
)
def test_a_product_that_we_cannot_see_goes_to_review(read, files):
    assert "own wbSolution" in read(files, rubric=LIBWB).code_doubt
