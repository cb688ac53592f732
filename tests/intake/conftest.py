"""Reads an upload that a test describes."""

import msgspec
import pytest
from msgspec.structs import replace
from support import write_files

from grader.intake import read_path
from grader.rubric.load import load_rubric

MP1 = load_rubric("mp1.1")


@pytest.fixture
def read(tmp_path_factory):
    """Takes a folder's files, or the bytes of one file."""

    def read(content, name="ada", rubric=MP1, prefer=None):
        folder = tmp_path_factory.mktemp("upload")
        write_files(folder, {name: content}) if isinstance(content, bytes) else write_files(folder / name, content)
        # Tests change a loaded rubric, and what is cached for a rubric goes by its digest.
        return read_path(folder / name, replace(rubric, digest=str(hash(msgspec.json.encode(rubric)))), prefer)

    return read
