import os
import shutil
import subprocess
import sys

from support import mmgrade, without


def test_a_machine_with_only_the_system_compiler_can_grade(tmp_path):
    for tool in ("g++", "as", "ld", "nm", "readelf", "ldd"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    finished = mmgrade("doctor", env=os.environ | {"PATH": str(tmp_path), "CUDA_PATH": "/nowhere"})
    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert "ok      Trial build" in finished.stdout


def test_a_machine_with_no_compiler_is_told_how_to_get_one(tmp_path):
    finished = mmgrade("doctor", env=os.environ | {"PATH": str(tmp_path)})
    assert (finished.returncode, finished.stderr) == (2, "")
    assert "apt install g++" in finished.stdout


def test_without_landlock_it_says_whether_private_files_are_safe():
    command = [*without("Landlock"), sys.executable, "-m", "grader", "doctor"]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "lacks Landlock; student code" in said and "read your private files" in said
