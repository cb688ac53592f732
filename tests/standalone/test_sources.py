"""Which files `mmgrade run` builds."""

import pytest
from support import solution, write_files

from grader.errors import UsageError
from grader.rubric.load import load_rubric
from grader.standalone import BuildFlags, sources_at

MAIN = "int main() {}\n"


def sources(path, rubric="mp1.1", **flags):
    return sources_at(path, load_rubric(str(rubric)), BuildFlags(**flags))


def test_one_file_of_the_assignment_gets_the_starter_and_a_strangers_file_does_not(tmp_path):
    write_files(tmp_path / "ours", {"matrixmul_kernel.cu": solution()["matrixmul_kernel.cu"]})
    write_files(tmp_path / "other", {"matrixmul.cu": MAIN, "k.cu": "// main() is elsewhere\n__global__ void k() {}"})
    ours = sources(tmp_path / "ours/matrixmul_kernel.cu")
    assert "matrixmul.cu" in ours.files and "the starter's is used" in ours.notes[0]
    assert sources(tmp_path / "other/matrixmul.cu").files.keys() == {"matrixmul.cu", "k.cu"}
    assert sources(tmp_path / "other/k.cu").files.keys() == {"k.cu"}


def test_a_toolkits_own_headers_are_not_read(tmp_path):
    files = {"a.cu": "#include <mma.h>\n#include <mine.h>\n" + MAIN, "inc/mine.h": ""}
    write_files(tmp_path, files | {"cuda/cuda_runtime.h": "", "cuda/mma.h": ""})
    found = sources(tmp_path / "a.cu", include_folders=(tmp_path / "cuda", tmp_path / "inc"))
    assert (found.files.keys(), found.include_paths) == ({"a.cu", "inc/mine.h"}, ("inc",))


def test_a_source_file_past_the_limit_is_refused(tmp_path):
    write_files(tmp_path, {"a.cu": MAIN + " " * (8 << 20)})
    with pytest.raises(UsageError, match="8 MiB"):
        sources(tmp_path / "a.cu")


def test_the_part_that_has_a_main_is_run_with_its_own_macros(tmp_path):
    parts = "".join(
        f"  {id}: {{code: {{files: [{id}.cu], units: [{id}.cu], defines: {{PART: {id}}}}}}}\n" for id in ("a", "b")
    )
    write_files(tmp_path, {"rubric.yaml": f"format: 1\nname: two\nextends: libwb\nparts:\n{parts}"})
    upload = write_files(tmp_path / "upload", {"a.cu": "__global__ void k() {}", "b.cu": MAIN})
    found = sources(upload, tmp_path / "rubric.yaml")
    assert (found.units, found.defines) == (("b.cu",), {"PART": "b"})
    write_files(upload, {"a.cu": MAIN})
    with pytest.raises(UsageError, match=r"Name one of a\.cu, b\.cu"):
        sources(upload, tmp_path / "rubric.yaml")
