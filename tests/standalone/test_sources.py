"""Which files `mmgrade run` builds."""

import json
import re
import shutil

import pytest
from packing import under, zipped
from support import mmgrade, solution, write_files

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


def test_a_project_further_up_is_taken_only_for_a_header_that_is_lacking(tmp_path):
    files = {"drivers/one/a.cu": "#include <lib.h>\n" + MAIN, "drivers/two/b.cu": "#include <vector>\n" + MAIN}
    write_files(tmp_path, files | {"include/lib.h": "", "src/lib.cu": ""})
    assert sources(tmp_path / "drivers/one/a.cu").files.keys() == {"drivers/one/a.cu", "include/lib.h", "src/lib.cu"}
    assert sources(tmp_path / "drivers/two/b.cu").files.keys() == {"b.cu"}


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


def test_a_project_is_found_from_its_folder_its_main_or_its_archive(tmp_path):
    files = {
        "src/main.cu": '#include <lab/sides.h>\n#include <cstdio>\nint main() { printf("%d", side() + other()); }',
        "include/lab/sides.h": '#include "Config.h"\nint side(), other();',
        "common/config.h": "#define SIDE 50",
        "src/host/side.cpp": '#include "lab/sides.h"\nint side() { return SIDE; }',
        "kernels/other.cu": "int other() { return 6; }",
    }
    archive = shutil.make_archive(tmp_path / "lab", "zip", write_files(tmp_path / "lab", files))
    rivals = {"old/main.cu": MAIN, "old/more.cu": "int other() { return 0; }", "build/probe.cu": MAIN}
    folder = write_files(tmp_path / "lab", rivals)
    assert sources(folder).files.keys() == sources(folder / "src/main.cu").files.keys() == files.keys()
    assert [mmgrade("run", "--device", "cpu", path, cwd=folder).stdout for path in (".", archive)] == ["56", "56"]


def test_a_makefile_gives_the_macros_that_the_code_lacks(tmp_path):
    makefile = "bx = 16\nall:\n\tnvcc -DBX=$(bx) -DOWN=1 -DDEBUG -DBY=1 a.cu\nother:\n\tnvcc -DBY=2 -DUNUSED=3 a.cu\n"
    write_files(tmp_path, {"Makefile": makefile, "a.cu": "#define OWN 2\nint x = BX + BY + DEBUG;\n" + MAIN})
    assert sources(tmp_path).defines == {"BX": "16"}
    assert sources(tmp_path, defines={"BX": "8"}).defines == {"BX": "8"}


def test_a_notebook_runs_its_last_program_or_the_one_that_is_named(tmp_path):
    texts = ["%%writefile a.cu\n" + MAIN, "%%cuda\n" + MAIN, "%%writefile k.h\n//", "%%writefile a.cu\n//\n" + MAIN]
    cells = [{"cell_type": "code", "source": text} for text in [*texts, "!nvcc a.cu"]]
    notebook = write_files(tmp_path, {"lab.ipynb": json.dumps({"cells": cells})}) / "lab.ipynb"
    last = sources(notebook)
    assert (last.units, last.files["a.cu"], len(last.files)) == (("a.cu",), "//\n" + MAIN, 3)
    assert "lab.ipynb/cell-2.cu" in last.notes[0] and sources(tmp_path).files == last.files
    assert sources(notebook / "cell-2.cu").units == ("cell-2.cu",)
    with pytest.raises(UsageError, match="writes no program"):
        sources(notebook / "b.cu")


def test_a_saved_cell_keeps_its_line_numbers(tmp_path):
    write_files(tmp_path, {"a.cu": "# Lab 1\n%%writefile a.cu\n" + MAIN})
    assert sources(tmp_path / "a.cu").files == {"a.cu": "\n\n" + MAIN}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_shell_lines_below_a_saved_cell_are_ignored(tmp_path, end):
    program = "int main() {\n    return\n!1\n%2;\n}  // end\n"
    cell = f"%%writefile a.cu\n{program}\n!nvcc a.cu -o a\n// then\n  !./a\n%time !./a"
    (tmp_path / "a.cu").write_bytes(cell.replace("\n", end).encode())
    done = mmgrade("run", "--device", "cpu", tmp_path / "a.cu")
    assert (done.returncode, done.stdout) == (0, "") and "error" not in done.stderr


def test_a_header_is_found_from_the_current_folder_and_a_systems_by_its_full_path(tmp_path, monkeypatch):
    headers = '#include </usr/include/stdio.h>\n#include "/usr/local/cuda/include/cuda.h"\n#include "utils.h"\n'
    program = "__global__ void k() {}\nint main() { k<<<1, 1>>>(); puts(WORD); }"
    write_files(tmp_path, {"day1/a.cu": headers + program, "helpers/utils.h": '#define WORD "found"'})
    monkeypatch.chdir(tmp_path)
    assert mmgrade("run", "--device", "cpu", "day1/a.cu").stdout == "found\n"


def test_the_starter_is_not_built_beside_a_main_of_ones_own(tmp_path):
    write_files(tmp_path, {"main.cu": MAIN, "matrixmul.h": "struct Other {};", "matrixmul_kernel.cu": ""})
    assert sources(tmp_path).units == ("main.cu",)


def test_no_error_is_reported_in_a_file_that_only_the_starter_has(tmp_path):
    write_files(tmp_path, {"matrixmul.h": "", "matrixmul_kernel.cu": "__global__ void k(float* p) {}"})
    done = mmgrade("run", "--device", "cpu", tmp_path)
    assert done.returncode == 2 and ": error" not in done.stdout + done.stderr
    assert "do not fit the starter of mp1.1" in " ".join(done.stderr.split())
    write_files(tmp_path, {"matrixmul_kernel.cu": "__global__ void k(float* p) { typo; }"})
    done = mmgrade("run", "--device", "cpu", tmp_path)
    assert re.findall(r"(\S+): error", done.stdout + done.stderr) == ["matrixmul_kernel.cu:1"]


def test_an_assignment_in_a_folder_further_down_still_gets_the_starter(tmp_path):
    write_files(tmp_path / "ada/mp1", {name: text for name, text in solution().items() if "gold" not in name})
    assert "matrixmul_gold.cpp" in sources(tmp_path).files


SCRIPT = "import cupy\nfrom lib import helper\nopen('kernel.cu')\n"
BESIDE = {"lib/__init__.py": "#", "lib/helper.py": "#", "kernel.cu": '#include "tile.h"', "tile.h": "//"}


def notebook_of(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def test_a_notebook_with_a_main_is_an_upload_only_with_all_the_assignments_files(tmp_path):
    notebook = tmp_path / "lab.ipynb"
    notebook.write_text(notebook_of(f"%%writefile matrixmul.cu\n{MAIN}", f"%%writefile tiled.cu\n{MAIN}"))
    assert (sources(notebook).units, sources(notebook).starter) == (("tiled.cu",), {})
    files = solution() | {"matrixmul.h": load_rubric("mp1.1").code.starter["matrixmul.h"]}
    notebook.write_text(notebook_of(*(f"%%writefile {name}\n{text}" for name, text in files.items())))
    assert "matrixmul_gold.cpp" in sources(notebook).files


def test_a_notebook_that_writes_files_still_reads_and_writes_the_current_folder(tmp_path, monkeypatch):
    uses = "import numpy, cupy\nopen('out.txt', 'w').write(open('in.txt').read() + open('k.h').read())"
    cells = ("%%writefile k.h\n// new", uses, "open('k.h', 'a').write('// more')")
    here = write_files(tmp_path / "here", {"lab.ipynb": notebook_of(*cells), "in.txt": "read ", "k.h": "// old"})
    monkeypatch.setenv("TMPDIR", str(here))
    done = mmgrade("run", "lab.ipynb", cwd=here)
    assert (done.returncode, done.stderr, (here / "out.txt").read_text()) == (0, "", "read // new\n")
    assert (here / "k.h").read_text() == "// old"


def test_a_script_comes_with_the_files_that_it_names(tmp_path):
    write_files(tmp_path, {"mm.py": SCRIPT, "plot.py": "import numpy"} | BESIDE)
    for found in sources(tmp_path / "mm.py"), sources(tmp_path):
        assert (found.units, found.files, found.root) == (("mm.py",), {"mm.py": SCRIPT} | BESIDE, tmp_path)
    packed = sources(write_files(tmp_path, {"a.zip": zipped(under("hw/", found.files))}) / "a.zip")
    assert (packed.units, packed.files, packed.root) == (found.units, found.files, None)
    with pytest.raises(UsageError, match=r"several programs\. Name one of mm\.py, two\.py"):
        sources(write_files(tmp_path, {"two.py": SCRIPT}))


def test_a_notebook_runs_a_cuda_program_that_it_writes_or_else_its_cells(tmp_path):
    cells = ["!nvidia-smi", *["x = 1"] * 8, SCRIPT, "%%writefile tile.h\n// new"]
    notebook = write_files(tmp_path, {"lab.ipynb": notebook_of(*cells)} | BESIDE) / "lab.ipynb"
    found = sources(notebook)
    assert found.units == tuple(f"lab.ipynb/cell-{n}.py" for n in range(1, 11)) and found.root is None
    assert found.files == dict(zip(found.units, cells, strict=False)) | BESIDE | {"tile.h": "// new\n"}
    notebook.write_text(notebook_of(*cells, "%%cuda\nint main() {}"))
    assert sources(notebook).units == ("cell-12.cu",) and "lab.ipynb/cells" in sources(notebook).notes[0]
    assert sources(notebook / "cells").units == found.units
    notebook.write_text(notebook_of(f"%%writefile mm.py\n{SCRIPT}", "!python mm.py"))
    assert sources(notebook).units == ("mm.py",)
