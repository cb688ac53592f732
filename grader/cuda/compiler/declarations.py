"""Cuts C++ into its top-level declarations, without parsing it.

A parser loses its place at the first typo. This looks at little but braces, so that a mistake stays inside the one
function that has it, and the other side of the program still builds.
"""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct, structs

from grader.cuda.compiler.budget import check_budget
from grader.cuda.compiler.tokens import Token, closing, opening, texts

Kind = Literal["function", "other", "directive", "open", "close"]  # the last two: of a namespace or extern "C"
CLASS_KEYS = frozenset({"struct", "class", "union", "enum"})
TYPE_WORDS = frozenset(
    {"void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "auto"}
)
QUALIFIERS = frozenset(
    {"const", "volatile", "register", "typename", "restrict", "__restrict", "__restrict__", "__grid_constant__"}
)
SPACES = frozenset({"__global__", "__device__", "__host__", "__constant__", "__shared__", "__managed__"})
ATTRIBUTES = frozenset(
    {"__launch_bounds__", "__maxnreg__", "__cluster_dims__", "__attribute__", "__align__", "__declspec", "alignas"}
)
_STATEMENTS = frozenset({"if", "else", "for", "while", "do", "switch", "catch", "return", "case", "new", "throw"})
_OPERATORS = frozenset({"decltype", "sizeof", "typeof", "__typeof__", "noexcept", "static_assert"})
_SPECIFIERS = frozenset({"static", "extern", "inline", "constexpr", "typedef", "using", "namespace", "template"})
KEYWORDS = CLASS_KEYS | TYPE_WORDS | QUALIFIERS | SPACES | ATTRIBUTES | _STATEMENTS | _OPERATORS | _SPECIFIERS


class Piece(Struct, frozen=True, eq=False):
    """One declaration."""

    kind: Kind
    tokens: tuple[Token, ...]
    name: str = ""  # of a function or a namespace
    scope: tuple[str, ...] = ()  # the namespaces around it
    parameters: int | None = None  # where a function's `(` is
    body: int | None = None  # where a function's `{` is
    is_closed: bool = True

    @property
    def words(self) -> list[str]:
        return texts(self.tokens)

    @property
    def spaces(self) -> frozenset[str]:
        """Which of `__global__`, `__device__` and their kin it is declared with."""
        words = self.words
        return SPACES.intersection(words[: words.index("{")] if "{" in words else words)

    def qualified(self, name: str) -> str:
        return "::".join([*filter(None, self.scope), name])


def is_name(word: str) -> bool:
    return word.isidentifier() and word not in KEYWORDS


def scan(tokens: Sequence[Token]) -> list[Piece]:
    words = texts(tokens)
    pieces: list[Piece] = []
    scope: tuple[str, ...] = ()
    start = 0
    while start < len(tokens):
        piece = _piece_at(tokens, words, start)
        start += len(piece.tokens)
        if piece.kind == "close" and not scope:
            _absorb_stray_brace(pieces, piece)
            continue
        pieces.append(structs.replace(piece, scope=scope) if scope else piece)
        scope = (*scope, piece.name) if piece.kind == "open" else scope[:-1] if piece.kind == "close" else scope
    return pieces


def _piece_at(tokens: Sequence[Token], words: list[str], start: int) -> Piece:
    if tokens[start].is_directive or words[start] == "}":
        return Piece("close" if words[start] == "}" else "directive", (tokens[start],))
    index = start
    while (index := _head_end(tokens, words, start, index)) < len(words) and words[index] == "{":
        head = words[start:index]
        if "namespace" in head[:2] or (len(head) == 2 and head[0] == "extern" and head[1][0] == '"'):
            name = "".join(head[head.index("namespace") + 1 :]) if "namespace" in head else ""
            return Piece("open", tuple(tokens[start : index + 1]), name)
        name, parameters = _function_name(head)
        end, is_closed = _body_end(tokens, words, index, in_function=parameters is not None)
        if parameters is not None and not _initialises_member(head, parameters):
            return Piece("function", tuple(tokens[start:end]), name, (), parameters, index - start, is_closed)
        if not is_closed:
            return Piece("other", tuple(tokens[start:end]), is_closed=False)
        index = end
    end = max(index + (words[index : index + 1] == [";"]), start + 1)
    name, parameters = _function_name(words[start:end])
    return Piece("other" if parameters is None else "function", tuple(tokens[start:end]), name, (), parameters)


def _head_end(tokens: Sequence[Token], words: list[str], start: int, resume: int) -> int:
    """The next brace or semicolon, or where one is evidently missing."""
    for index in range(resume, len(words)):
        word = words[index]
        if word in ("{", "}", ";") or tokens[index].depth < tokens[start].depth:
            return index
        if word in SPACES and index > start and _is_complete(words[start:index]):
            return index
    return len(words)


def _is_complete(head: list[str]) -> bool:
    check_budget()
    if head[-1] == "}" or (head[-1] == ")" and _function_name(head)[1] is not None):
        return True
    return "=" in head and head[0] != "template" and head[-1] != "]"


def _initialises_member(head: list[str], parameters: int) -> bool:
    """Whether a brace after this head is the one in `Tile() : width{16}`."""
    return is_name(head[-1]) and ":" in head[closing(head, parameters) :] and head[-2] in (":", ",")


def _function_name(head: Sequence[str]) -> tuple[str, int | None]:
    """The name and the place of the `(`, if these words begin a function's declaration."""
    index, angles = 0, 0
    while index < len(head):
        word, before = head[index], head[index - 1] if index else ""
        if word == "operator" and "(" in head[index + 2 :]:
            return word, head.index("(", index + 2)
        if angles == 0 and (word in ("=", "{", "typedef", "using", "static_assert") or word in _STATEMENTS):
            break
        if word == "(" and angles == 0 and index:
            name = head[opening(head, index - 1) - 1] if before == ">" else before
            first = head[index + 1] if index + 1 < len(head) else ")"
            if is_name(name) and (first.isidentifier() or first in (")", "...", "::", "[")):
                return name, index
        if word in ("(", "["):
            index = closing(head, index)
        angles = max(0, angles + (word == "<") - (word == ">"))
        index += 1
    return "", None


def _body_end(tokens: Sequence[Token], words: list[str], brace: int, in_function: bool) -> tuple[int, bool]:
    """Just past the closing brace. An unclosed body ends with its file, or where the next function begins."""
    depth, statement, index = 0, brace, brace
    while index < len(words) and tokens[index].depth >= tokens[brace].depth:
        word = words[index]
        if word == "{" and depth and in_function:
            head = words[statement:index]
            if _defines_function(head):
                return statement, False
            if CLASS_KEYS.intersection(head[:2]):  # a local class may define functions
                index = closing(words, index) + 1
                continue
        if word in ("{", "}", ";") or word[0] == "#":
            statement = index + 1
            depth += (word == "{") - (word == "}")
            if not depth:
                return index + 1, True
        index += 1
    return min(index, len(words)), False


def _defines_function(head: list[str]) -> bool:
    if len(head) < 4 or head[-1] != ")" or not _STATEMENTS.isdisjoint(head):
        return False
    parameters = _function_name(head)[1]
    if parameters is None or parameters < 2 or closing(head, parameters) != len(head) - 1:
        return False
    return head[parameters - 2].isidentifier() or head[parameters - 2] in ("*", "&", ">", ")")


def _absorb_stray_brace(pieces: list[Piece], brace: Piece) -> None:
    """A `{` is missing, so the function before ended early. All that followed is still that function's."""
    for index in reversed(range(len(pieces))):
        check_budget()
        piece = pieces[index]
        if piece.tokens[0].file != brace.tokens[0].file or piece.kind == "close":
            break
        if piece.parameters is None:
            continue
        after = closing(piece.words, piece.parameters) + 1
        if piece.body is not None or len(piece.tokens) > after + 1:
            tokens = tuple(token for part in (*pieces[index:], brace) for token in part.tokens)
            pieces[index:] = [structs.replace(piece, tokens=tokens, body=piece.body or after)]
            return
    pieces.append(Piece("other", brace.tokens))


def declared_names(piece: Piece) -> list[str]:
    """What a declaration brings into its namespace: a function, types, enumerators, variables or an alias."""
    if piece.kind != "other":
        return [piece.name] if piece.kind == "function" else []
    words, names = [*piece.words, ";"], []
    index, angles, in_value = 0, 0, False
    while index < len(words) - 1:
        word, before, after = words[index], words[index - 1], words[index + 1]
        if word in ("(", "[", "{"):
            end = closing(words, index)
            if word == "{" and "enum" in words[:index]:
                names += [words[i] for i in range(index + 1, end) if words[i - 1] in ("{", ",") and is_name(words[i])]
            elif word == "(" and after in ("*", "&") and not in_value:
                names += [inner for inner in words[index:end] if is_name(inner)][:1]
            index = end
        elif word in ("=", ",") and angles == 0:
            in_value = word == "="
        elif not in_value:
            angles += (word == "<") - (word == ">")
            ends_declarator = after in (";", ",", "=", "[", "(", "{") or after in ATTRIBUTES
            if angles == 0 and is_name(word) and (ends_declarator or before in CLASS_KEYS or words[index - 2] == "]"):
                names.append(word)
        index += 1
    return names


def members(piece: Piece) -> tuple[tuple[Token, ...], list[Piece], tuple[Token, ...]] | None:
    """A class cut into what comes before its members, the members, and what comes after. None for anything else."""
    words = piece.words
    if piece.kind != "other" or "{" not in words or not piece.is_closed:
        return None
    brace = words.index("{")
    head, end = words[:brace], closing(words, brace)
    if "enum" in head or CLASS_KEYS.isdisjoint(head) or head[-1] == "=":
        return None
    found: list[Piece] = []
    start = brace + 1
    for index in range(start, end):  # an access label must outlive the member after it
        if words[index] in ("public", "private", "protected") and words[index + 1] == ":":
            check_budget()
            passed = words[brace + 1 : index]
            if passed.count("{") == passed.count("}"):
                found += [*scan(piece.tokens[start:index]), Piece("other", piece.tokens[index : index + 2])]
                start = index + 2
    return piece.tokens[: brace + 1], found + scan(piece.tokens[start:end]), piece.tokens[end:]
