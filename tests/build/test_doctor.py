import os
import shutil

from support import mmgrade


def test_a_machine_with_only_the_system_compiler_can_grade(tmp_path):
    for tool in ("g++", "as", "ld", "nm", "readelf"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    finished = mmgrade("doctor", env=os.environ | {"PATH": str(tmp_path), "CUDA_PATH": "/nowhere"})
    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert "ok      Trial build" in finished.stdout


def test_a_machine_with_no_compiler_is_told_how_to_get_one(tmp_path):
    finished = mmgrade("doctor", env=os.environ | {"PATH": str(tmp_path)})
    assert (finished.returncode, finished.stderr) == (2, "")
    assert "apt install g++" in finished.stdout
