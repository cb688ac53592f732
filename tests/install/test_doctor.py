import os
import shutil
import subprocess
import sys

from support import ROOT, mmgrade, without, write_files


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


def test_a_second_cupy_in_the_same_folder_is_seen_and_one_elsewhere_is_not(tmp_path):
    other = {"cupy_cuda12x-14.0.0.dist-info/METADATA": "Name: cupy-cuda12x\nVersion: 14.0.0\n"}
    search_path = os.pathsep.join([str(write_files(tmp_path, other)), str(ROOT)])
    settings = {"env": os.environ | {"PYTHONPATH": search_path, "PATH": ""}}  # with no compiler, no trial is built
    assert "ok      NVRTC" in mmgrade("doctor", **settings).stdout
    write_files(tmp_path, {"cupy_backends/__init__.py": ""})
    said = mmgrade("doctor", **settings).stdout
    assert "cupy-cuda12x and cupy-cuda13x clash" in said and "virtualenv" in said
