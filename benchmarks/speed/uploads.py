"""Writes the uploads. Each copy gets code of its own on both sides, so that no cache can serve it."""

import shutil
from collections.abc import Mapping, Sequence
from itertools import count, cycle, islice
from pathlib import Path

import msgspec

from grader import Result, load_rubric
from grader.intake import read_path

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
# Samples that earn every point for their code, and that nvcc builds.
RIGHT = ("textbook", "rows-on-x", "shared-memory", "hedged-answer")
FAULTY = (
    *("one-too-far", "transposed", "missing-barrier", "frees-the-struct"),
    *("literal-sixteen", "result-not-copied", "computed-on-host", "typo-in-kernel"),
)
MIXED = tuple(name for faulty in FAULTY for name in (*RIGHT, faulty))  # one in five is faulty
_HELPER = (
    "__device__ float helper{0}(float x)\n{{\n    for (int i = 0; i < {0}; i++) x += x * i;\n    return x;\n}}\n\n"
)
_ON_CODE = ("demo", "cuda_calls", "thread_ids", "tiling")
_NUMBERS = count()


class Case(msgspec.Struct, frozen=True):
    """An assignment with a right and a faulty upload. cases.yaml explains the fields."""

    name: str
    rubric: str
    folders: list[str]
    fault: dict[str, str]
    marks: dict[str, str] = {}
    nvcc: str = ""
    nvcc_folder: str = ""
    prints: str = ""
    arguments: list[str] = []
    helpers: int = 0
    repeats: int = 3

    @property
    def rubric_option(self) -> str:
        """The rubric's name, or the whole path of its file."""
        return str(ROOT / self.rubric) if self.rubric.endswith(".yaml") else self.rubric

    def write(self, is_faulty: bool, into: Path = Path()) -> Path:
        """Writes a new upload. Its name says whether it is faulty."""
        number = next(_NUMBERS)
        upload = into / f"{'faulty' if is_faulty else 'right'}-{number}"
        for folder in self.folders:
            shutil.copytree(ROOT / folder, upload, dirs_exist_ok=True)
        _edit(upload, self.fault if is_faulty else {})
        _edit(upload, {old: f"{new.format(9000 + number)}\n    {old}" for old, new in self.marks.items()})
        if self.helpers:
            _edit(upload, {"__global__": "".join(map(_HELPER.format, range(self.helpers))) + "__global__"})
        return upload


CASES = msgspec.yaml.decode((HERE / "cases.yaml").read_bytes(), type=list[Case])


def write_class(folder: Path, size: int, samples: Sequence[str]) -> list[Path]:
    """Writes the sample uploads to `mp1.1` over and over."""
    rubric = load_rubric("mp1.1")
    submissions = [read_path(ROOT / "submissions" / name, rubric) for name in samples]
    uploads = []
    for number, submission in enumerate(islice(cycle(submissions), size)):
        files = {name: text.encode() for name, text in submission.sources.items()} | submission.documents
        files = {Path(name).name: content for name, content in files.items()}
        for name in ("matrixmul.cu", "matrixmul_kernel.cu"):
            files[name] = _with_a_mark(files[name], number)
        uploads.append(folder / f"{submission.student}-{number}")
        uploads[-1].mkdir(parents=True)
        for name, content in files.items():
            (uploads[-1] / name).write_bytes(content)
    return uploads


def is_faulty(upload: Path) -> bool:
    """Returns whether an upload should lose points."""
    return upload.name.startswith((*FAULTY, "faulty"))


def verify(result: Result, upload: Path) -> None:
    """Fails unless the result is this upload's, and lost points just if it is faulty. Code counts, if there is any."""
    assert (result.student, result.score is None) == (upload.name, False), (upload, result.student, result.findings)
    code = [each for each in result.criteria.values() if each.id.endswith(_ON_CODE)]
    written = [each for each in result.criteria.values() if each.answer and (each.answer.key or result.self_check)]
    assert code or written, result
    if result.self_check and not code:  # it shows no marks for written answers
        assert all(each.answer.words for each in written), upload
    else:
        loses = any(each.score < each.max_score for each in code or written)
        assert loses == is_faulty(upload), (upload, result.score, result.findings)


def _with_a_mark(source: bytes, number: int) -> bytes:
    """Adds a statement at the top of the function to fill in, and shifts every line below it."""
    body = source.index(b"{", source.index(b"void MatrixMul")) + 1
    return (
        source[:body] + b"\n" * (1 + number % 50) + b"    if (P.width == %d) return;" % (9000 + number) + source[body:]
    )


def _edit(upload: Path, edits: Mapping[str, str]) -> None:
    """Replaces each text where it first stands. Exactly one file must have it."""
    for old, new in edits.items():
        (path,) = (path for path in upload.iterdir() if old in path.read_text())
        path.write_text(path.read_text().replace(old, new, 1))
