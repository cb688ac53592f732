"""Finds the likely mend for code that does not compile: a misspelt name, or a sign that is missing, stray or pasted."""

import difflib
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from grader.cuda.compiler.artefacts import Diagnostic
from grader.cuda.compiler.tokens import COMMENT
from grader.experiments.entries import SubmissionRunner
from grader.experiments.evidence import CodeEvidence
from grader.repair.clues import read_clues
from grader.repair.edits import Change, changed_files, edited, mistake_of
from grader.repair.records import EditKind, Mistake, Repair
from grader.repair.syntax.program import files_in_use
from grader.repair.syntax.tree import RawToken, SourceFile, split_tokens
from grader.repair.trials import Trials

Mend = tuple[Change, ...]
MOST_WORK = 3000  # in the units of trials.py
_MOST_TYPOS = 3
_QUOTED_NAME = re.compile(r"""["'‘]([A-Za-z_]\w*)["'’]""")
_CUDA_NAMES = (
    "threadIdx blockIdx blockDim gridDim dim3 __syncthreads __shared__ __global__ __device__ cudaMalloc cudaMemcpy "
    "cudaMemset cudaFree cudaDeviceSynchronize cudaMemcpyHostToDevice cudaMemcpyDeviceToHost float int unsigned const "
    "void sizeof return for while if else ceil"
)
_LOOK_ALIKES = {",": ";", ";": ",", ":": ";", "<<": "<<<", ">>": ">>>", "->": ".", ".": "->"}
_BEYOND_ASCII = re.compile(rf"""{COMMENT}|"(?:\\.|[^"\\\n])*+"|'\\?.'|(?P<character>[^\0-\x7f])""")
_TYPESET = str.maketrans("\u201c\u201d\u2018\u2019\u2010\u2013\u2014\u2212\u00d7", "\"\"''----*")  # which NFKC leaves
_CLOSERS = {"(": ")", "[": "]"}


def mend_build(runner: SubmissionRunner, evidence: CodeEvidence, units: Sequence[str]) -> Repair | None:
    """Returns the mend that makes the code compile. Of several, it prefers one with which the code is also right."""
    trials = Trials(runner)
    errors = [each for each in evidence.device_diagnostics + evidence.host_diagnostics if each.kind == "error"]
    sources, typos, fallback = trials.sources, tuple[Mistake, ...](), None
    for _ in range(_MOST_TYPOS):
        further = None
        for kind, mend in _kinds_of_mend(errors[0], sources, files_in_use(sources, units)) if errors else ():
            if trials.work > MOST_WORK:
                break
            mended = edited(sources, mend)
            left = trials.build(mended, runner.shape, with_host=True).errors
            found = (*typos, mistake_of(kind, mend, _mark(mend[0], sources), trials.as_written(sources)))
            if not left:
                after = trials.examine(written := trials.as_written(mended))
                repair = Repair(found, "build", changed_files(runner.sources, written), after)
                if read_clues(after, runner.code) is None:
                    return repair
                fallback = fallback or repair
            elif further is None and _is_further(left, errors):
                further = found, mended, left
        if fallback or further is None:
            break
        typos, sources, errors = further
    return fallback


def _is_further(left: list[Diagnostic], before: list[Diagnostic]) -> bool:
    """Says whether a mend cleared the line of the first error, with the next error well away from it."""
    old, new = before[0].place, left[0].place
    return (
        old is not None
        and new is not None
        and (new.file != old.file or new.line > old.line + 1 or len(left) < len(before))
    )


def _mark(change: Change, sources: Mapping[str, str]) -> tuple[int, int]:
    """Returns the text to show: what is replaced or, for an insertion, the token before it."""
    before = split_tokens(sources[change.file], 0, change.end)
    return (change.start, change.end) if change.end > change.start or not before else before[-1][1:]


def _kinds_of_mend(error: Diagnostic, sources: Mapping[str, str], files: list[str]) -> Iterator[tuple[EditKind, Mend]]:
    """Yields the mends that could explain an error, the likeliest first."""
    if error.place and error.place.file in sources:
        file, line = SourceFile(error.place.file, sources[error.place.file]), error.place.line
        pasted = [change for name in files for change in _pasted(name, sources)]
        if here := [each for each in pasted if each.file == file.name and file.line_at(each.start) == line]:
            yield "character", tuple(dict.fromkeys(here + pasted))
        yield from (("typo", mend) for mend in _typos(error, file, line, sources, files))


def _pasted(name: str, sources: Mapping[str, str]) -> Iterator[Change]:
    """Puts ASCII for the spaces and signs of other scripts and of typesetting, outside comments and literals."""
    for match in _BEYOND_ASCII.finditer(sources[name]):
        if (odd := match["character"]) and not odd.isalnum():
            plain = "" if unicodedata.category(odd) == "Cf" else unicodedata.normalize("NFKC", odd).translate(_TYPESET)
            yield from [Change(name, *match.span(), plain)] if plain.isascii() else ()


def _typos(
    error: Diagnostic, file: SourceFile, number: int, sources: Mapping[str, str], files: list[str]
) -> Iterator[Mend]:
    """Yields the mends for a slip of the keys on the line with this number, or on the one before."""
    tokens = [token for token in split_tokens(file.text) if not token.is_directive]
    by_line = {line: list(group) for line, group in groupby(tokens, lambda token: file.line_at(token.start))}
    on_line = by_line.get(number, [])
    previous = by_line.get(max((line for line in by_line if line < number), default=0), [])
    yield from _braces(file, tokens)
    for line in (previous, on_line):
        yield from _brackets(file, line)
        if line and line[-1].text not in (";", "{", "}", ",") and line[0].text not in ("if", "for", "while", "else"):
            yield (Change(file.name, line[-1].end, line[-1].end, ";"),)
    known = {word for name in files for word in re.findall(r"[A-Za-z_]\w*", sources[name])} | set(_CUDA_NAMES.split())
    for name in _QUOTED_NAME.findall(error.message):
        if any(token.text == name for token in on_line):
            yield from _spellings(file, tokens, on_line, name, known)
    for token in on_line:
        if token.text in _LOOK_ALIKES and (token.text not in ",.;" or on_line[0].text == "for" or token is on_line[-1]):
            yield (Change(file.name, token.start, token.end, _LOOK_ALIKES[token.text]),)


def _spellings(
    file: SourceFile, tokens: list[RawToken], line: list[RawToken], name: str, known: set[str]
) -> Iterator[Mend]:
    """Respells a name from this line on, or declares it if this line gives it a value."""
    uses = [token for token in tokens if token.text == name and token.start >= line[0].start]
    by_lower_case = {word.lower(): word for word in sorted(known - {name})}
    following = tokens[tokens.index(uses[0]) + 1 :][:1]
    if following and following[0].text == "=" and (uses[0] is line[0] or line[0].text == "for"):
        yield from ((Change(file.name, uses[0].start, uses[0].end, f"{word} {name}"),) for word in ("int", "float"))
    for close in difflib.get_close_matches(name.lower(), by_lower_case, n=4, cutoff=0.5):
        everywhere = tuple(Change(file.name, use.start, use.end, by_lower_case[close]) for use in uses)
        yield from dict.fromkeys((everywhere, everywhere[:1]))


def _brackets(file: SourceFile, line: list[RawToken]) -> Iterator[Mend]:
    """Closes a bracket that a line leaves open, or takes out one that it never opened."""
    words = [token.text for token in line]
    for opener, closer in _CLOSERS.items():
        surplus = words.count(closer) - words.count(opener)
        if surplus > 0:
            yield from ((Change(file.name, t.start, t.end, ""),) for t in reversed(line) if t.text == closer)
        elif surplus < 0 and words[-1] != ",":
            ends = [t for t in line[words.index(opener) + 1 :] if t.is_name or t.text[0].isdigit() or t.text in ")]"]
            yield from ((Change(file.name, t.end, t.end, closer),) for t in reversed(ends))


def _braces(file: SourceFile, tokens: list[RawToken]) -> Iterator[Mend]:
    """Closes a brace where the indentation says that its block ends."""
    words = [token.text for token in tokens]
    open_blocks: list[int] = []  # the indentation of each
    for previous, token in pairwise(tokens) if words.count("{") > words.count("}") else ():
        line_start = file.text.rfind("\n", 0, token.start) + 1
        line = file.text[line_start : token.end].expandtabs()
        indentation = len(line) - len(line.lstrip())
        if open_blocks and previous.end <= line_start and indentation + (token.text == "}") <= open_blocks[-1]:
            yield (Change(file.name, previous.end, previous.end, " }"),)
            return
        if token.text == "{":
            open_blocks.append(indentation)
        elif token.text == "}" and open_blocks:
            open_blocks.pop()
    if words.count("{") > words.count("}"):
        yield (Change(file.name, tokens[-1].end, tokens[-1].end, " }"),)
