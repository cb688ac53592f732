"""The work is found wherever it is, and what is not the work is passed over."""

import json

import msgspec
import pytest
from msgspec.structs import replace
from packing import under
from support import solution, write_files

from grader.errors import UsageError
from grader.intake import Submission, with_version
from grader.intake.download.split import open_download
from grader.rubric.load import load_rubric

MP1, LIBWB = load_rubric("mp1.1"), load_rubric("libwb")
GOOD, SHARED = solution(), solution(kernel="shared")
HOST, KERNEL = "matrixmul.cu", "matrixmul_kernel.cu"
LAB = LIBWB.code.solution["template.cu"]
VECTOR_ADD = "__global__ void add(float* a) { a[threadIdx.x] += 1; }\nint main() { add<<<1, 1>>>(0); }\n"


def notebook(*cells):
    """A cell that starts with "md:" is text."""
    kinds = [("markdown", cell[3:]) if cell.startswith("md:") else ("code", cell) for cell in cells]
    return json.dumps({"cells": [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in kinds]})


def test_a_notebook_gives_its_files_and_its_text(read):
    first, _, rest = GOOD[KERNEL].partition("\n")
    cells = [f"%%writefile {HOST}\n{GOOD[HOST]}", f'\n%%file "/content/my lab/{KERNEL}"\n{first}', "!nvcc matrixmul.cu"]
    cells += [f"%%writefile -a '/content/my lab/{KERNEL}'\n{rest}", "md:1. 16 times", "md:2. 1:1", "# Q1: 16\nx = 1"]
    submission = read({"lab.ipynb": notebook(*cells)})
    assert (submission.sources[HOST], submission.sources[KERNEL], submission.code_doubt) == (
        GOOD[HOST],
        GOOD[KERNEL],
        "",
    )
    assert submission.documents["lab.ipynb (text cells)"] == b"1. 16 times\n\n2. 1:1"
    assert submission.documents["lab.ipynb (comments)"] == b"Q1: 16"
    assert submission.files == ("lab.ipynb",)


@pytest.mark.parametrize("magic", ["%%cuda", "%%cu", '%%cuda -c "-O3"', "%%cuda_group_save -g lab --name mine.cu"])
def test_a_cuda_cell_is_a_one_file_lab(read, magic):
    submission = read(notebook(f"%%cuda\n{VECTOR_ADD}", f"{magic}\n{LAB}").encode(), "ada.ipynb", LIBWB)
    assert (submission.sources["template.cu"].strip(), submission.code_doubt) == (LAB.strip(), "")


@pytest.mark.parametrize("above", ["# mine\n", "#@title mine\r\n\r\n", "\n  # @title\n#mine\n"])
def test_colab_allows_comments_above_the_magic(read, above):
    submission = read({HOST: GOOD[HOST], "lab.ipynb": notebook(f"{above}%%writefile {KERNEL}\n{GOOD[KERNEL]}")})
    assert (submission.sources[KERNEL], submission.code_doubt) == (GOOD[KERNEL], "")
    assert submission.documents["lab.ipynb (comments)"].endswith(b"mine")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("lab.ipynb", notebook(f"%%bash\ncat > {KERNEL} <<EOF\n{GOOD[KERNEL]}EOF")),
        ("lab.ipynb", notebook(f"open('{KERNEL}', 'w').write('" + repr(GOOD[KERNEL]))),
        ("my kernel.txt", GOOD[KERNEL]),
    ],
    ids=["bash", "python", "text"],
)
def test_a_kernel_that_we_did_not_take_goes_to_review(read, name, text):
    assert f"{name} holds CUDA code" in read({HOST: GOOD[HOST], name: text}).code_doubt
    assert not read(GOOD | {name: text}).code_doubt


def test_a_cell_that_was_saved_as_a_source_file_keeps_its_line_numbers(read):
    pasted = f"!pip install nvcc4jupyter\r\n%load_ext nvcc4jupyter\r\n#@title Lab\r\n%%cuda\r\n{LAB}"
    assert read({"template.cu": pasted}, rubric=LIBWB).sources == {"template.cu": "\n" * 4 + LAB}
    for disabled in (f"/*\n%%cuda\n*/\n{LAB}", f"#if 0\n%%cuda\n#endif\n{LAB}"):
        assert read({"template.cu": disabled}, rubric=LIBWB).sources == {"template.cu": disabled}


def test_a_file_that_a_notebook_writes_twice_has_rival_versions(read):
    cells = [f"%%writefile {KERNEL}\n{version[KERNEL]}" for version in (SHARED, GOOD)]
    submission = read({HOST: GOOD[HOST], "lab.ipynb": notebook(*cells)})
    assert submission.sources[KERNEL] == GOOD[KERNEL]
    assert "matrixmul_kernel (1).cu" in submission.code_doubt


def test_a_broken_notebook_is_named(read):
    assert "lab.ipynb is not a notebook" in read({"lab.ipynb": notebook("x")[:-3]}).refusal


def test_a_class_of_bare_notebooks(tmp_path):
    with open_download(write_files(tmp_path, {"ada.ipynb": "{}", "bob.ipynb": "{}", "cy/a.cu": ""})) as download:
        assert [upload.student for upload in download.uploads] == ["ada", "bob", "cy"]


@pytest.mark.parametrize(
    ("language", "files"),
    [
        ("Numba", {"lab.ipynb": notebook("from numba import cuda\n@cuda.jit\ndef matmul(a, b, c): ...")}),
        ("Triton", LIBWB.code.starter | {"lab.py": "@triton.jit\ndef matmul(): ..."}),
        ("OpenCL", {"lab.cl": "__kernel void matmul() {}"}),
        ("HIP", {"template.cu": "#include <hip/hip_runtime.h>\n" + LAB.replace("cuda", "hip")}),
    ],
)
def test_other_languages_go_to_review_by_name(read, language, files):
    submission = read(files, rubric=LIBWB)
    assert f"written with {language}" in submission.code_doubt
    assert [finding.code for finding in submission.findings] == ["unsupported"]


def test_another_language_beside_a_cuda_solution_is_no_concern(read):
    files = {"template.cu": "// not hipMalloc\n" + LAB, "compare.py": "@triton.jit\ndef matmul(): ..."}
    assert not read(files, rubric=LIBWB).code_doubt


def test_only_the_student_s_own_comments_are_a_document(read):
    starter = {KERNEL: "// Fill this in.\n\n// Q1: How often?\n// Answer:\n"}
    rubric = replace(MP1, code=replace(MP1.code, starter=starter))
    kernel = '// Fill this in.\n\n// Q1: How often?\n// Answer: 16\nf("// no");\n/* Q2:\n * 1:1 */\n\n// r = 32 / 32;\n'
    documents = read({KERNEL: kernel}, rubric=rubric).documents
    assert documents == {f"{KERNEL} (comments)": b"Q1: How often?\nAnswer: 16\n\nQ2:\n1:1\n\nr = 32 / 32;"}


@pytest.mark.parametrize("name", [HOST, "matrixmul.h", "matrixmul_gold.cpp", "util.cu", "notes.h"])
def test_a_block_comment_in_any_source_is_a_document(read, name):
    documents = read(GOOD | {name: GOOD.get(name, "") + "\n/*\n 1. 16 times\n 2. 1:1\n*/\n"}).documents
    assert b"1. 16 times\n2. 1:1" in documents[f"{name} (comments)"]


@pytest.mark.parametrize(("encoding", "comment"), [("shift_jis", "機能"), ("big5", "成功"), ("gbk", "表診")])
def test_a_comment_that_swallows_a_line_goes_to_review(read, encoding, comment):
    kernel = f"// {comment}\n\n// {comment}.\nint a; // {comment}\r\nint b;\n{GOOD[KERNEL]}"
    submission = read(GOOD | {KERNEL: kernel.encode(encoding)})
    assert [(finding.file, finding.line) for finding in submission.findings] == [(KERNEL, 4)]
    assert "line 4" in submission.code_doubt and "Shift-JIS" in submission.code_doubt
    assert not read(GOOD | {KERNEL: kernel}).code_doubt


NOT_ANSWERS = {
    "try_all": "#!/bin/bash\n# 1. build\nmake\n",
    "dimensions.txt": "16\n16\n16\n",
    "mnk.txt": "16 16 16\n",
    "slurm-12.out": "Test PASSED in 16 ms",
    ".metadata/.plugins/history.version": "1. 16",
    "job.o12345": "16 times",
    "libwb/README.md": "1. Build it",
    "libwb/test/matrixmul.cu": "int x;",
    "add.cu": "// Q1: once\n" + VECTOR_ADD,
    "MP0/add.cu": VECTOR_ADD,
    "MP0/answers.txt": "1. once",
    "handout/Lab 1.pdf": "%PDF",
    "grading-notes.txt": "1. 16 times",
}
MAYBE_ANSWERS = {
    "ada.txt": "16\n1\n",
    "both.txt": "1. 16\n2. 1\n",
    "README": "make\n./matrixmul m.txt n.txt\n",
    "build/readme.out": "16 16 1",
    "tests/notes.txt": "Each is loaded 16 times",
    "answers.out": "16 times",
    "run.log": "Q1: 16",
    "link.txt": "https://example.com/document/d/16",
    "results.txt": "Test PASSED\n1. 16 times\n2. 1:1",
    "notes": "for each element, 16 loads",
    "build/main.pdf": "%PDF",
    "data/answers.txt": "16",
    "hw2/mine.txt": "16 times",
    "page.html": "<p>16</p>",
}


def test_what_is_not_an_answer_is_passed_over(read):
    rubric = replace(MP1, course_files=("handout/", "GRADING-*.txt", "hw*", "given/ada.txt"))
    submission = read(GOOD | NOT_ANSWERS | MAYBE_ANSWERS, rubric=rubric)
    assert submission.documents.keys() == MAYBE_ANSWERS.keys()
    assert (submission.sources.keys() - GOOD.keys(), submission.code_doubt) == ({"add.cu"}, "")


def test_a_solution_inside_an_sdk_s_folder_is_found(read):
    submission = read(under("NVIDIA_CUDA_SDK/projects/mine/", GOOD | {"ada.txt": "16"}) | {"notes.txt": "x"})
    assert (submission.sources, len(submission.documents)) == (GOOD, 2)


def test_sources_beside_the_solution_reach_the_compiler(read):
    more = {"kernels.cu": "__global__ void k() {}", "lib/util.cpp": "int f();"}
    assert read(GOOD | more).sources == GOOD | more


def test_other_labs_and_unfilled_skeletons_are_no_rivals(read):
    skeleton = "// The course's own skeleton\n" + LIBWB.code.starter["template.cu"]
    labs = {"MP1/template.cu": VECTOR_ADD, "MP2/template.cu": LAB, "MP2/given/template.cu": skeleton}
    submission = read(labs | {"MP1/answers.txt": "1", "MP2/answers.txt": "2"}, rubric=LIBWB)
    assert (submission.sources, submission.code_doubt) == ({"template.cu": LAB}, "")
    assert [name for name in submission.documents if "answers" in name] == ["MP2/answers.txt"]
    beside = read({"template.cu": skeleton, "lab3.cu": LAB}, rubric=LIBWB)
    assert (beside.sources, beside.code_doubt) == ({"template.cu": LAB}, "")


@pytest.mark.parametrize("folder", ["", "MP3/"])
def test_a_convolution_lab_is_no_rival_though_it_multiplies_elements(read, folder):
    convolution = VECTOR_ADD + "__global__ void conv(float* a) { a[threadIdx.x] = mask[0] * tile[1]; }"
    submission = read({f"{folder}template.cu": LAB, "MP4/template.cu": convolution}, rubric=LIBWB)
    assert (submission.sources, submission.code_doubt) == ({"template.cu": LAB}, "")


def test_two_labs_that_both_multiply_matrices_are_left_to_a_person(read):
    basic = LAB.replace("__shared__", "").replace("__syncthreads();", "")
    submission = read({"MP2/template.cu": basic, "MP3/template.cu": LAB}, rubric=LIBWB)
    assert submission.rivals == {"template.cu": ("MP3/template.cu", "MP2/template.cu")}
    assert submission.code_doubt


def test_the_last_lab_is_not_silently_graded_for_one_that_was_left_undone(read):
    submission = read({"MP2/template.cu": LAB} | under("MP3/", LIBWB.code.starter), rubric=LIBWB)
    assert "MP3/template.cu" in submission.code_doubt and "code.folder" in submission.code_doubt


def test_a_rival_version_can_be_chosen_with_or_without_the_upload(read):
    second = SHARED | {HOST: SHARED[HOST] + "int second;\n", "util.h": "int x;"}
    files = GOOD | under("second/", second) | {"answers.txt": "16"}
    submission = read(files)
    assert submission.rivals[KERNEL] == (KERNEL, f"second/{KERNEL}")
    stored = msgspec.msgpack.decode(msgspec.msgpack.encode(submission), type=Submission)
    chosen = with_version(stored, f"second/{KERNEL}")
    assert (chosen.sources, chosen.code_doubt, chosen.digest) == (second, "", submission.digest)
    assert chosen == read(files, prefer=f"second/{KERNEL}")
    with pytest.raises(UsageError, match="not one of"):
        read(files, prefer="answers.txt")
