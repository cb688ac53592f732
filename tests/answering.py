"""What the tests of written answers share: kernels as they measure, and a short way to mark a text."""

from functools import cache
from pathlib import Path

from cases import cases

from grader.answers import KernelFacts, mark_answers, read_documents
from grader.result import Measured
from grader.rubric.load import load_rubric

rubric = cache(load_rubric)
LABELLED_SETS = {name: cases.HERE / f"{name}.yaml" for name in ("mp1-answers", "mp1-prose", "worksheet-answers")}
LABELLED_SETS |= {path.stem: path for path in sorted((Path(__file__).parent / "answers/sets").iterdir())}
ORDINARY_SETS = [name for name, path in LABELLED_SETS.items() if not path.read_text().startswith("# Kind: misleading")]


def kernel(loads_per_element, loads, flops, size=16, right=True, side=16):
    return KernelFacts(right, Measured(loads_per_element, loads, flops), (size,) * 3, (side, side, 1))


KERNELS = {"plain": kernel(16, 32, 32), "shared": kernel(1, 2, 32), "tiled": kernel(4, 8, 128, 64), "worksheet": None}


def rubric_for(kernel_name):
    return rubric({"tiled": "tiled", "worksheet": "tiling-worksheet"}.get(kernel_name, "mp1.1"))


def documents(files):
    files = files if isinstance(files, dict) else {"answers.txt": files}
    return read_documents({name: data.encode() if isinstance(data, str) else data for name, data in files.items()})


def marks(files, under=None, facts=KERNELS["plain"]):
    """`files` is a text, or names and contents."""
    return {marked.criterion.id: marked for marked in mark_answers(documents(files), under or rubric("mp1.1"), facts)}


def statuses(*arguments, **options):
    return tuple(marked.criterion.status for marked in marks(*arguments, **options).values())


def kernel_of(case):
    return "worksheet" if "a" in case else case.get("kernel", "plain")


@cache
def labelled_marks(name):
    """Each case of a labelled set, with its criteria by question."""
    found = []
    for case in cases.load(LABELLED_SETS[name]):
        marked = marks(case.get("files") or case["text"], rubric_for(kernel_of(case)), KERNELS[kernel_of(case)])
        found.append((case, {id: one.criterion for id, one in marked.items()}))
    return found
