"""A rubric's folder, exact paths, include paths and student defines decide what is read."""

import re
import shutil
import subprocess

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from packing import under, zipped

from grader.intake import limits
from grader.rubric.load import load_rubric
from grader.rubric.schema import GradedPart, StudentDefines

BASE = load_rubric("mp1.1")
MINE, OTHER = (f"__global__ void matmul() {{ int {name} = threadIdx.x; }}\n" for name in ("mine", "other"))


def rubric(files=("kernel.cu",), starter=(), **keys):
    code = replace(BASE.code, files=files, units=files, starter=dict(starter), solution={}, **keys)
    return replace(BASE, code=code)


HW5 = rubric(folder="HW05")
REPOSITORY = {"HW05/kernel.cu": MINE, "HW05/answers.txt": "16", "HW04/kernel.cu": OTHER, "HW04/answers.txt": "4"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("ada", REPOSITORY),
        ("ada.zip", zipped(under("home/repo-main/", REPOSITORY))),
        ("ada", {path.replace("HW0", "hw_"): text for path, text in REPOSITORY.items()}),
        ("ada", {"HW05/kernel.cu": MINE, "HW05/answers.txt": "16"}),
        ("ada", {"repo.zip": zipped({"HW05/kernel.cu": MINE, "HW04/answers.txt": "4"}), "answers.txt": "16"}),
        ("HW05.zip", zipped({"src/kernel.cu": MINE, "answers.txt": "16"})),
        ("HW05", {"src/kernel.cu": MINE, "answers.txt": "16"}),
        ("ada", {"kernel.cu": MINE, "answers.txt": "16"}),
    ],
    ids=range(8),
)
def test_only_the_declared_folder_is_read(read, name, content):
    submission = read(content, name, HW5)
    assert (submission.sources, list(submission.documents.values())) == ({"kernel.cu": MINE}, [b"16"])
    assert (submission.findings, submission.code_doubt, submission.refusal) == ((), "", "")


@pytest.mark.parametrize("files", [{"HW04/kernel.cu": OTHER}, {"HW04.zip": zipped({"kernel.cu": OTHER})}], ids=range(2))
def test_a_missing_folder_goes_to_review_and_not_to_another_homework(read, files):
    submission = read(files, rubric=HW5)
    assert not submission.sources
    assert "no folder HW05" in submission.refusal and "HW04" in submission.refusal
    assert [finding.code for finding in submission.findings] == ["missing-file"]


def test_a_broken_archive_is_not_called_a_missing_folder(read):
    assert "damaged" in read(zipped(REPOSITORY)[:-40], "ada.zip", HW5).refusal


def test_answers_just_outside_the_folder_are_pointed_out(read):
    submission = read({"HW05/kernel.cu": MINE, "report.txt": "16", "README.md": "My homework"}, rubric=HW5)
    assert not submission.documents
    assert [finding.message.split()[-1] for finding in submission.findings] == ["report.txt."]


def test_another_homework_s_data_does_not_count_against_the_limits(read, monkeypatch):
    monkeypatch.setattr(limits, "HELD_BYTES", limits.MB)
    submission = read(REPOSITORY | {"HW04/video.mp4": bytes(2 * limits.MB)}, rubric=HW5)
    assert (submission.sources, submission.findings) == ({"kernel.cu": MINE}, ())


EXACT = rubric(["hw2/kernel.cu"], {"hw2/util.h": "// starter"})


@pytest.mark.parametrize("start", ["", "repo-main/"])
def test_an_exact_path_takes_nothing_from_another_homework(read, start):
    kernel = '#include "util.h"\n' + MINE
    hw1 = {"hw1/kernel.cu": OTHER, "hw1/util.h": "// hw1", "hw1/more.cu": OTHER, "hw1/answers.txt": "4"}
    submission = read(under(start, hw1 | {"hw2/kernel.cu": kernel, "hw2/more.cu": "int x;"}), rubric=EXACT)
    assert submission.sources == {"hw2/kernel.cu": kernel, "hw2/more.cu": "int x;", "hw2/util.h": "// starter"}
    assert (submission.findings, submission.code_doubt, submission.documents) == ((), "", {})


def test_a_file_at_another_path_is_named_and_not_graded(read):
    submission = read({"hw1/kernel.cu": OTHER, "hw1/matmul.cu": OTHER}, rubric=EXACT)
    assert list(submission.sources) == ["hw2/util.h"]
    assert "no hw2/kernel.cu. It has hw1/kernel.cu" in submission.code_doubt


def test_files_handed_in_without_folders_take_their_declared_paths(read):
    submission = read({"kernel.cu": MINE, "util.h": "int x;", "more.cu": "int y;"}, rubric=EXACT)
    assert submission.sources == {"hw2/kernel.cu": MINE, "hw2/util.h": "int x;", "hw2/more.cu": "int y;"}


def test_two_files_with_one_name_are_told_apart_by_folder(read):
    files = {"naive/kernel.cu": OTHER, "tiled/kernel.cu": MINE}
    two = rubric(tuple(files))
    assert read(files, rubric=two).sources == files
    assert "tiled/kernel.cu" in read({"naive/kernel.cu": OTHER, "tile/kernel.cu": MINE}, rubric=two).code_doubt


@pytest.mark.parametrize("given", ["common/inc", "../common/inc"])
def test_headers_in_an_include_path_outside_the_folder_reach_the_sources(read, given):
    files = {
        "HW05/kernel.cu": "#include <lib/a.h>\n" + MINE,
        "common/inc/lib/a.h": '#include "b.h"\n',
        "common/inc/b.h": "int b;",
        "HW04/b.h": "int wrong;",
    }
    sources = read(files, rubric=rubric(folder="HW05", include_paths=(given,))).sources
    assert sources.keys() == {"kernel.cu", "common/inc/lib/a.h", "common/inc/b.h"}
    assert sources["kernel.cu"].startswith("#include <lib/a.h>" if given[0] == "c" else "#include <common/inc/lib/a.h>")


DEFINES = rubric(student_defines=StudentDefines(("TILE", "BLOCK_*"), ("Makefile", "OPTIONS.txt")))
BUILD = "all: kernel.cu\n\tnvcc $(FLAGS) kernel.cu\n"
BY_OPTION = "ifdef bx\n\tX = -DBLOCK_X=$(bx)\nelse\n\tX = -DBLOCK_X=16\nendif\nFLAGS += $(X)\n" + BUILD


@pytest.mark.parametrize(
    ("makefile", "options", "defines"),
    [
        (
            "FLAGS = -O3 -DTILE=8 -DSECRET=1 -D BLOCK_X=4 -DBLOCK_SQUARE\n" + BUILD,
            "",
            "TILE=8 BLOCK_X=4 BLOCK_SQUARE=1",
        ),
        (
            "# FLAGS = -DTILE=4\nFLAGS = -DTILE=${T} # -DTILE=2\nT := 8\nT ?= 9\n" + BUILD + "\t# -DTILE=1\n",
            "",
            "TILE=8",
        ),
        ('FLAGS = -DTILE=4\nFLAGS = -g \\\r\n  "-DTILE=8"\r\nUNUSED = -DTILE=2\n' + BUILD, "", "TILE=8"),
        ("FLAGS = -DTILE=8\nall:\n    nvcc $(FLAGS) kernel.cu\n", "", "TILE=8"),
        ("NVCCFLAGS += -DTILE=8\ninclude ../rules.mk\n", "", "TILE=8"),
        ("ifeq ($(a), 1)\nFLAGS = -DTILE=1\nelse\nFLAGS = -DTILE=2\nendif\n" + BUILD, "a=2", "TILE=2"),
        ("ifneq ($(shell hostname),)\nFLAGS = -g\nendif\nFLAGS += -DTILE=2\n" + BUILD, "", "TILE=2"),
        ("kernel.o: kernel.cu\n\tnvcc -c $<\nkernel01.o: kernel01.cu\n\tnvcc -c $< -DTILE=32\n", "", ""),
        ("%.o: %.cu\n\tnvcc -c $< -DTILE=8\napp: kernel.o\n\tnvcc $^\ndebug: FLAGS += -DTILE=1\n", "", "TILE=8"),
        ("all: kernel.cu ; nvcc -DTILE=8 $<\n", "", "TILE=8"),
        ("all:\n\t$(CC) -DTILE=8 kernel.cu\n", "", "TILE=8"),
        (BY_OPTION, "", "BLOCK_X=16"),
        (BY_OPTION, "Options\r\n# bx=4\r\nbx = 32; \r\n", "BLOCK_X=32"),
        ("", "MY_OPT= -O3 -DTILE=8 -DBLOCK_X=4\n// -DTILE=2", "TILE=8 BLOCK_X=4"),
        ("", "TILE=8 -DBLOCK_X=4", "TILE=8 BLOCK_X=4"),
    ],
)
def test_student_defines(read, makefile, options, defines):
    submission = read({"kernel.cu": MINE, "makefile": makefile, "OPTIONS.txt": options}, rubric=DEFINES)
    assert submission.defines == dict(pair.split("=") for pair in defines.split())
    assert (submission.code_doubt, submission.documents) == ("", {})


@pytest.mark.parametrize(
    ("makefile", "options", "reason"),
    [
        ("FLAGS = -DTILE=8\n" + BUILD, "-DTILE=16", "TILE is 16 in OPTIONS.txt, and 8 in Makefile"),
        (BY_OPTION, "bx=8\nbx=32", "sets BLOCK_X to a value"),
        (BUILD + "big:\n\tnvcc -DTILE=32 kernel.cu\n", "", "TILE is not defined in Makefile, and 32"),
        ("ifeq ($(shell hostname), a)\nFLAGS = -DTILE=8\nendif\n" + BUILD, "", "needs make to run"),
        ("ifdef a\nelse ifdef b\nFLAGS = -DTILE=8\nendif\n" + BUILD, "", "needs make to run"),
        ("FLAGS = -DTILE=8\nall: FLAGS = -g\n" + BUILD, "", "needs make to run"),
        ("define FLAGS\n-DTILE=8\nendef\n" + BUILD, "", "needs make to run"),
        ("FLAGS = $(shell cat flags)\n" + BUILD, "", "sets an option to a value"),
        ("FLAGS = `cat flags`\n" + BUILD, "", "sets an option to a value"),
        ("FLAGS = --options-file flags\n" + BUILD, "", "sets an option to a value"),
        ("$(eval FLAGS = -DTILE=16)\n" + BUILD, "", "needs make to run"),
        ("FLAGS = $(if $(BIG),-DTILE=(32))\n" + BUILD, "", "sets TILE to a value"),
        (BUILD, "bx=32", "no Makefile that we found uses it"),
        ("FLAGS = -DTILE=$(shell echo 8)\n" + BUILD, "", "needs make to run"),
        ("FLAGS = $(if $(BIG),-DTILE=32)\n" + BUILD, "", "sets TILE to a value"),
        ("FLAGS = $(addprefix -D,TILE=32)\n" + BUILD, "", "needs make to run"),
        ("FLAGS = -DTILE=$(UNSET)\n" + BUILD, "", "is empty"),
        ("", "-DTILE='8; int x'", "not plain"),
        ("FLAGS = $(FLAGS) -DTILE=8\n" + BUILD, "", "never finish"),
        ("".join(f"V{n} = {f'$(V{n + 1})' * 9}\n" for n in range(20)) + "FLAGS = $(V0)\n" + BUILD, "", "never finish"),
    ],
    ids=range(20),
)
def test_a_define_that_is_not_certain_goes_to_review(read, makefile, options, reason):
    assert reason in read({"kernel.cu": MINE, "Makefile": makefile, "OPTIONS.txt": options}, rubric=DEFINES).code_doubt


def test_each_graded_part_gets_the_options_of_its_own_rule(read):
    parts = {id: GradedPart(code=rubric([f"{id}.cu"]).code) for id in ("k00", "k01")}
    both = replace(DEFINES, code=replace(DEFINES.code, files=("k00.cu", "k01.cu")), parts=parts)
    makefile = "k00.o: k00.cu\n\tnvcc -c $<\nk01.o: k01.cu\n\tnvcc -c $< -DTILE=32\n"
    submission = read({"k00.cu": OTHER, "k01.cu": MINE, "Makefile": makefile}, rubric=both)
    assert [submission.defines_for(id) for id in parts] == [{}, {"TILE": "32"}]
    assert not submission.code_doubt


def test_an_argument_for_make_is_no_macro_where_any_name_is_allowed(read):
    allowed = replace(DEFINES.code.student_defines, names=("*",))
    any_name = replace(DEFINES, code=replace(DEFINES.code, student_defines=allowed))
    files = {"src/kernel.cu": MINE, "src/OPTIONS.txt": "bx=32 -DTILE=8", "README": ""}
    sibling = {"build/Makefile": BY_OPTION.replace("kernel.cu", "../src/kernel.cu"), "src2/Makefile": "F = -DX ../src2"}
    for makefile in ({"src/Makefile": BY_OPTION}, sibling):
        submission = read(files | makefile, rubric=any_name)
        assert (submission.defines, submission.code_doubt) == ({"BLOCK_X": "32", "TILE": "8"}, "")
    submission = read(files, rubric=any_name)
    assert submission.defines == {"TILE": "8"} and "a value for bx" in submission.code_doubt


PIECES = ["T = 4", "T := 8", "T ?= 2", "U = $(T)", "U := ${T}", "FLAGS += -DTILE=$(U)", "FLAGS = -DBLOCK_X=$(T) # 1"]
PIECES += [
    "FLAGS := $(FLAGS) -O3",
    "T = $(shell echo 5)",
    "all: T = 6",
    "override T = 7",
    "FLAGS += $(if $(U),-DTILE=3)",
]
TESTS = ["ifdef T", "ifndef U", "ifeq ($(T), 4)", "ifneq ($(U),)", "ifeq ($(shell echo 1),1)", 'ifeq "$(T)" "8"']
ELSE = st.sampled_from(["else", "else ifdef U", ""])
LINES = st.recursive(
    st.sampled_from(PIECES),
    lambda inner: st.builds("{}\n{}\n{}\n{}\nendif".format, st.sampled_from(TESTS), inner, ELSE, inner),
    max_leaves=3,
)


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(LINES, max_size=5), st.sampled_from(["", "T=9"]))
def test_the_options_are_make_s_own_or_go_to_review(read, lines, argument):
    makefile = "\n".join([*lines, "all:\n\tnvcc $(FLAGS) kernel.cu\n"])
    command = subprocess.check_output(["make", "-n", "-f", "-", *argument.split()], input=makefile, text=True)
    submission = read({"kernel.cu": MINE, "Makefile": makefile, "OPTIONS.txt": argument}, rubric=DEFINES)
    assert submission.code_doubt or submission.defines == dict(re.findall(r"-D(\w+)=(\S*)", command))


def test_the_makefile_is_this_homework_s_or_else_the_starter_s(read):
    files = {"hw1/add.cu": "__global__ void add() {}", "hw1/Makefile": "F = -DTILE=1", "hw2/kernel.cu": MINE}
    assert read(files, rubric=DEFINES).defines == {}
    assert read(files | {"hw2/build/Makefile": "F = -DTILE=2"}, rubric=DEFINES).defines == {"TILE": "2"}
    with_starter = replace(DEFINES, code=replace(DEFINES.code, starter={"Makefile": BY_OPTION}))
    assert read(files | {"hw2/OPTIONS-1.txt": "bx=4"}, rubric=with_starter).defines == {"BLOCK_X": "4"}
