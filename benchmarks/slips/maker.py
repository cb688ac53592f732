"""Makes slips in right solutions, by the patterns in slips.yaml. It uses nothing of the search."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, islice
from pathlib import Path

import yaml
from msgspec import Struct

HERE = Path(__file__).parent
HOST_MARK = "// Host code\n"
NAME = r"\b[A-Za-z_][\w.]*\b"
# Not inside another name, and not where it is declared.
STANDS_ALONE = (
    r"(?<![\w.])(?<!int )(?<!auto )(?<!size_t )(?<!unsigned )(?<!float )(?<!Matrix )(?<!define )(?:{})(?![\w(]|\.[whp])"
)


class Solution(Struct, frozen=True):
    """A right solution: a kernel, perhaps host code, and its names by the part that they play."""

    rubric: str
    name: str
    text: str
    names: dict[str, list[str]]


class Slip(Struct, frozen=True):
    """A solution with one line changed."""

    solution: Solution
    group: str
    kind: str
    index: int  # of the line, in the solution's text
    line: str  # as it now reads

    @property
    def indices(self) -> range:
        """The lines that count as its place. An emptied line has no code to point at, so its neighbours count too."""
        reach = not self.line.partition("//")[0].strip()
        return range(self.index - reach, self.index + reach + 1)


class SlippedLine(Struct, frozen=True):
    """A slip, at its place in an upload."""

    group: str
    kind: str
    file: str
    lines: list[int]  # that count as its place
    was: str
    now: str


class Case(Struct, frozen=True):
    """An upload with one slip or several."""

    rubric: str
    solution: str
    slips: list[SlippedLine]
    files: dict[str, str]


def read_solutions(folder: Path) -> list[Solution]:
    """Reads RUBRIC/NAME.cu, whose first lines list its names as `// index: row col`."""
    solutions = []
    for path in sorted(folder.glob("*/*.cu")):
        text = path.read_text(encoding="utf-8")
        lists = re.compile(r"^// (index|size|array): (.*)\n", re.M)
        names = {part: listed.split() for part, listed in lists.findall(text)}
        solutions.append(Solution(path.parent.name, path.stem, lists.sub("", text), names))
    return solutions


def make_slips(solutions: list[Solution], count: int, seed: int) -> list[Slip]:
    """Returns different slips, drawn from each kind in turn, so that the commonest pattern does not swamp the rest."""
    chance, by_kind = random.Random(seed), defaultdict(list)
    for solution in solutions:
        for slip in _all_slips(solution, chance):
            by_kind[slip.kind].append(slip)
    for slips in by_kind.values():
        chance.shuffle(slips)
    drawn: dict[object, Slip] = {}
    while len(drawn) < count and any(by_kind.values()):
        for slip in (slips.pop() for slips in by_kind.values() if slips):
            drawn.setdefault((slip.solution.rubric, slip.solution.name, slip.index, slip.line), slip)
    return list(drawn.values())[:count]


def combine_slips(slips: Sequence[Slip], size: int, count: int, seed: int) -> list[list[Slip]]:
    """Returns up to `count` different sets of `size` slips that share no line, drawn from each solution in turn."""
    chance, by_solution = random.Random(seed), defaultdict(list)
    for slip in slips:
        by_solution[slip.solution.text].append(slip)
    drawn: list[list[Slip]] = []
    for choices in islice(cycle([each for each in by_solution.values() if len(each) >= size]), 20 * count):
        chosen = sorted(chance.sample(choices, size), key=lambda slip: slip.index)
        indices = [index for slip in chosen for index in slip.indices]
        if len(drawn) < count and len(set(indices)) == len(indices) and chosen not in drawn:
            drawn.append(chosen)
    return drawn


def _all_slips(solution: Solution, chance: random.Random) -> Iterator[Slip]:
    lines = solution.text.split("\n")
    for group, kinds in yaml.safe_load((HERE / "slips.yaml").read_bytes()).items():
        for kind, patterns in kinds.items():
            for pattern, replacement in patterns:
                for part, names in solution.names.items():
                    pattern = pattern.replace(f"@{part}", STANDS_ALONE.format("|".join(map(re.escape, names))))
                for index, line in enumerate(lines):
                    if re.search(r"^\s*//|__global__|__device__|^ {20}.*int |wbTime|wbLog|printf|#pragma", line):
                        continue
                    for match in re.finditer(pattern.replace("@name", NAME), line):
                        new = match.expand(_with_names(replacement, solution, index, match[0], chance))
                        if new != match[0]:
                            yield Slip(solution, group, kind, index, line[: match.start()] + new + line[match.end() :])


def _with_names(replacement: str, solution: Solution, index: int, old: str, chance: random.Random) -> str:
    """Fills in names that were in use before the line, on its side of the program, so that most slips compile."""
    before = "\n".join(solution.text.split("\n")[: index + 1])
    before = re.split(rf"{HOST_MARK}|__global__|__device__", before)[-1]
    for part, names in solution.names.items():
        known = [name for name in names if name != old and re.search(rf"(?<![\w.]){re.escape(name)}\b", before)]
        replacement = replacement.replace(f"{{{part}}}", chance.choice(known or names))
    return replacement


def uploaded(text: str, starter: Mapping[str, str]) -> dict[str, str]:
    """Returns the starter's files with a solution's kernel and host code put in."""
    kernel, _, host = text.partition(HOST_MARK)
    files = {}
    for name, given in starter.items():
        given = re.sub(r"(#define TILE .*\n\n)?// Computes .*\n__global__[^}]*}\n", lambda _: kernel, given)
        files[name] = re.sub(r" *// Your (?:host code|launch) goes here.*\n", lambda _: host, given)
    return files


def make_case(slips: Sequence[Slip], starter: Mapping[str, str]) -> Case:
    """Returns the upload that has all these slips of one solution."""
    solution = slips[0].solution
    right, slipped = solution.text.split("\n"), solution.text.split("\n")
    for slip in slips:
        slipped[slip.index] = f"{slip.line}/*slip {slip.index}*/"
    files, places = uploaded("\n".join(slipped), starter), []
    for slip in slips:
        mark = f"/*slip {slip.index}*/"
        name = next(name for name, text in files.items() if mark in text)
        line = files[name].count("\n", 0, files[name].index(mark)) + 1
        files[name] = files[name].replace(mark, "")
        lines = [line + index - slip.index for index in slip.indices]
        places.append(SlippedLine(slip.group, slip.kind, name, lines, right[slip.index].strip(), slip.line.strip()))
    return Case(solution.rubric, solution.name, places, files)
