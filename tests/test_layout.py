"""Imports follow the flow of data, in the order that the manual lists the stages."""

import ast
import re
from collections import Counter

from support import ROOT


def test_no_stage_imports_a_later_one():
    rows = re.findall(r"^\| (`.+?`) \|", (ROOT / "docs" / "architecture.md").read_text(), re.MULTILINE)
    rank = {name: place for place, row in enumerate(rows, 1) for name in re.findall(r"`(\w+)", row)}
    package = ROOT / "grader"
    assert {path.parent.name for path in package.glob("*/__init__.py")} <= rank.keys()
    backwards = []
    for path in set(package.rglob("*.py")) - set(package.glob("__*.py")):
        own = rank.get(path.relative_to(package).parts[0].removesuffix(".py"), 0)
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and (parts := node.module.split("."))[0] == "grader":
                targets = parts[1:2] or [alias.name for alias in node.names]
                backwards += [(str(path), target) for target in targets if rank.get(target, 0) > own]
    assert backwards == []


def test_the_code_that_runs_cuda_knows_nothing_of_grading():
    imports = re.compile(r"^\s*(?:from|import) grader(?:\.| import .*)(?:wording|result|rubric)\b", re.MULTILINE)
    assert imports.search("from grader import sandbox, wording") and imports.search("from grader.result import Finding")
    assert [path for path in (ROOT / "grader" / "cuda").rglob("*.py") if imports.search(path.read_text())] == []


def test_no_two_classes_share_a_name():
    texts = [path.read_text() for path in (ROOT / "grader").rglob("*.py")]
    names = Counter(name for text in texts for name in re.findall(r"^class (\w+)", text, re.MULTILINE))
    assert [name for name, count in names.items() if count > 1] == []
