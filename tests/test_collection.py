"""A test that pytest does not collect cannot fail, so such a loss must be a failure itself."""

import ast
import os
import subprocess
import sys

from support import ROOT

# Lists the files that pytest would collect under the project's settings, without importing them.
LIST_FILES = """
import pytest

class Lister:
    def pytest_pycollect_makemodule(self, module_path, parent):
        print(module_path)
        return Empty.from_parent(parent, path=module_path)

class Empty(pytest.File):
    def collect(self):
        return []

pytest.main(["--collect-only", "-qs", "-p", "no:cacheprovider"], plugins=[Lister()])
"""


def defines_tests(path):
    return any(
        isinstance(node, ast.FunctionDef) and node.name.startswith("test_")
        for node in ast.walk(ast.parse(path.read_bytes()))
    )


def test_every_file_of_tests_is_collected():
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}  # they only make it slow
    listed = subprocess.run(
        [sys.executable, "-c", LIST_FILES], cwd=ROOT, env=environment, capture_output=True, text=True
    ).stdout
    files = [path for path in (ROOT / "tests").rglob("*.py") if path.name.startswith("test_") or defines_tests(path)]
    assert [path for path in files if str(path) not in listed.splitlines()] == []
