"""Cuts C++ into its top-level declarations, without parsing it.

A parser loses its place at the first typo. This looks at little but braces, so that a mistake stays inside the one
function that has it, and the other side of the program still builds.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct, structs

from grader.cuda.compiler.budget import spend
from grader.cuda.compiler.tokens import CppToken, closing, opening, texts
from grader.records import Place

# "other" is a type, a variable or an alias. "open" and "close" are the two ends of a namespace or an extern "C" block.
DeclarationKind = Literal["function", "other", "directive", "open", "close"]
CLASS_KEYS = frozenset({"struct", "class", "union", "enum"})
TYPE_WORDS = frozenset(
    {"void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "auto"}
)
QUALIFIERS = frozenset(
    {"const", "volatile", "register", "typename", "restrict", "__restrict", "__restrict__", "__grid_constant__"}
)
SPACE_SPECIFIERS = frozenset({"__global__", "__device__", "__host__", "__constant__", "__shared__", "__managed__"})
ATTRIBUTES = frozenset(
    {"__launch_bounds__", "__maxnreg__", "__cluster_dims__", "__attribute__", "__align__", "__declspec", "alignas"}
)
_STATEMENTS = frozenset({"if", "else", "for", "while", "do", "switch", "catch", "return", "case", "new", "throw"})
_OPERATORS = frozenset({"decltype", "sizeof", "typeof", "__typeof__", "noexcept", "static_assert"})
_SPECIFIERS = frozenset({"static", "extern", "inline", "constexpr", "typedef", "using", "namespace", "template"})
KEYWORDS = CLASS_KEYS | TYPE_WORDS | QUALIFIERS | SPACE_SPECIFIERS | ATTRIBUTES | _STATEMENTS | _OPERATORS | _SPECIFIERS


class TopLevelDeclaration(Struct, frozen=True, eq=False, dict=True):
    """A function, type or variable outside any function, as its tokens. The members of a class are read alike."""

    kind: DeclarationKind
    tokens: tuple[CppToken, ...]
    name: str = ""  # of a function or a namespace
    scope: tuple[str, ...] = ()  # the namespaces around it
    parameters: int | None = None  # the index of a function's `(`
    body: int | None = None  # the index of a function's `{`; None for a prototype
    is_closed: bool = True  # False if its last `}` is missing

    @cached_property
    def words(self) -> list[str]:
        """The text of each token."""
        return texts(self.tokens)

    @cached_property
    def space_specifiers(self) -> frozenset[str]:
        """Its execution and memory space specifiers, such as `__global__` or `__constant__`."""
        words = self.words
        return SPACE_SPECIFIERS.intersection(words[: words.index("{")] if "{" in words else words)

    def qualified(self, name: str) -> str:
        """Returns a name that it declares, with the namespaces around it."""
        return "::".join([*filter(None, self.scope), name])

    def replaced(self, new_words: Mapping[str, str]) -> "TopLevelDeclaration":
        """Returns the declaration with some of its words replaced."""
        if new_words.keys().isdisjoint(self.words):
            return self
        tokens = (structs.replace(t, text=new_words[t.text]) if t.text in new_words else t for t in self.tokens)
        return structs.replace(self, tokens=tuple(tokens), name=new_words.get(self.name, self.name))

    def spans(self, place: Place) -> bool:
        """Returns whether the place is on one of its lines."""
        first, last = self.tokens[0], self.tokens[-1]
        return place.file == first.file and first.line <= place.line <= last.line


def is_name(word: str) -> bool:
    """Returns whether the word is an identifier and no keyword."""
    return word.isidentifier() and word not in KEYWORDS


def split_declarations(tokens: Sequence[CppToken]) -> list[TopLevelDeclaration]:
    """Returns the declarations in order. Every token is in exactly one, whatever mistakes the code has."""
    spend(len(tokens))
    words = texts(tokens)
    declarations: list[TopLevelDeclaration] = []
    scope: tuple[str, ...] = ()
    start = 0
    while start < len(tokens):
        declaration = _declaration_at(tokens, words, start)
        start += len(declaration.tokens)
        if declaration.kind == "close" and not scope:
            _absorb_stray_brace(declarations, declaration)
            continue
        declarations.append(structs.replace(declaration, scope=scope) if scope else declaration)
        scope = (
            (*scope, declaration.name)
            if declaration.kind == "open"
            else scope[:-1]
            if declaration.kind == "close"
            else scope
        )
    return declarations


def _declaration_at(tokens: Sequence[CppToken], words: list[str], start: int) -> TopLevelDeclaration:
    """Returns the declaration whose first token is at `start`."""
    if tokens[start].is_directive or words[start] == "}":
        return TopLevelDeclaration("close" if words[start] == "}" else "directive", (tokens[start],))
    index = start
    while (index := _head_end(tokens, words, start, index)) < len(words) and words[index] == "{":
        head = words[start:index]
        spend(len(head))
        if "namespace" in head[:2] or (len(head) == 2 and head[0] == "extern" and head[1][0] == '"'):
            name = "".join(head[head.index("namespace") + 1 :]) if "namespace" in head else ""
            return TopLevelDeclaration("open", tuple(tokens[start : index + 1]), name)
        name, parameters = _function_name(head)
        end, is_closed = _body_end(tokens, words, index, in_function=parameters is not None)
        if parameters is not None and not _initialises_member(head, parameters):
            return TopLevelDeclaration(
                "function", tuple(tokens[start:end]), name, (), parameters, index - start, is_closed
            )
        if not is_closed:
            return TopLevelDeclaration("other", tuple(tokens[start:end]), is_closed=False)
        index = end
    end = max(index + (words[index : index + 1] == [";"]), start + 1)
    name, parameters = _function_name(words[start:end])
    return TopLevelDeclaration(
        "other" if parameters is None else "function", tuple(tokens[start:end]), name, (), parameters
    )


def _head_end(tokens: Sequence[CppToken], words: list[str], start: int, resume: int) -> int:
    """Returns the index of the next brace or semicolon, or of the place where one is evidently missing."""
    for index in range(resume, len(words)):
        word = words[index]
        if word in ("{", "}", ";") or tokens[index].depth < tokens[start].depth:
            return index
        if word in SPACE_SPECIFIERS and index > start and _is_complete(words[start:index]):
            return index
    return len(words)


def _is_complete(head: list[str]) -> bool:
    """Returns whether these words are a whole declaration, less its semicolon."""
    spend(len(head))
    if head[-1] == "}" or (head[-1] == ")" and _function_name(head)[1] is not None):
        return True
    return "=" in head and head[0] != "template" and head[-1] != "]"


def _initialises_member(head: list[str], parameters: int) -> bool:
    """Returns whether a brace after this head is the one in `Tile() : width{16}`."""
    return is_name(head[-1]) and ":" in head[closing(head, parameters) :] and head[-2] in (":", ",")


def _function_name(head: Sequence[str]) -> tuple[str, int | None]:
    """Returns the name and the index of the `(`, if these words begin a function's declaration."""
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


def _body_end(tokens: Sequence[CppToken], words: list[str], brace: int, in_function: bool) -> tuple[int, bool]:
    """Returns the index just past the body, and whether it is closed.

    An unclosed body ends with its file, or where the next function begins.
    """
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
    """Returns whether a brace after these words opens a function, and not a statement's block."""
    if len(head) < 4 or head[-1] != ")" or not _STATEMENTS.isdisjoint(head):
        return False
    parameters = _function_name(head)[1]
    if parameters is None or parameters < 2 or closing(head, parameters) != len(head) - 1:
        return False
    return head[parameters - 2].isidentifier() or head[parameters - 2] in ("*", "&", ">", ")")


def _absorb_stray_brace(declarations: list[TopLevelDeclaration], brace: TopLevelDeclaration) -> None:
    """Gives a `}` that closes nothing, and all before it, to the last function, which must be missing a `{`."""
    for index in reversed(range(len(declarations))):
        declaration = declarations[index]
        spend(len(declaration.tokens))
        if declaration.tokens[0].file != brace.tokens[0].file or declaration.kind == "close":
            break
        if declaration.parameters is None:
            continue
        after = closing(declaration.words, declaration.parameters) + 1
        if declaration.body is not None or len(declaration.tokens) > after + 1:
            tokens = tuple(token for part in (*declarations[index:], brace) for token in part.tokens)
            declarations[index:] = [structs.replace(declaration, tokens=tokens, body=declaration.body or after)]
            return
    declarations.append(TopLevelDeclaration("other", brace.tokens))


def declared_names(declaration: TopLevelDeclaration) -> list[str]:
    """Returns the names that it declares: of a function, types, enumerators, variables or an alias."""
    if declaration.kind != "other":
        return [declaration.name] if declaration.kind == "function" else []
    words, names = [*declaration.words, ";"], []
    index, angles, in_value = 0, 0, False
    while index < len(words) - 1:
        word, before, after = words[index], words[index - 1], words[index + 1]
        if word in ("(", "[", "{"):
            end = closing(words, index)
            spend(index if word == "{" else 0)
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


class ClassParts(Struct, frozen=True):
    """A class, struct or union, cut into its members."""

    head: tuple[CppToken, ...]  # up to and with the `{`
    members: list[TopLevelDeclaration]
    tail: tuple[CppToken, ...]  # from the `}`


def split_class(declaration: TopLevelDeclaration) -> ClassParts | None:
    """Returns the parts of a class's definition, or None for any other declaration."""
    words = declaration.words
    if declaration.kind != "other" or "{" not in words or not declaration.is_closed:
        return None
    brace = words.index("{")
    head, end = words[:brace], closing(words, brace)
    if "enum" in head or CLASS_KEYS.isdisjoint(head) or head[-1] == "=":
        return None
    found: list[TopLevelDeclaration] = []
    start = brace + 1
    for index in range(start, end):  # an access label must outlive the member after it
        if words[index] in ("public", "private", "protected") and words[index + 1] == ":":
            spend(index)
            passed = words[brace + 1 : index]
            if passed.count("{") == passed.count("}"):
                found += [
                    *split_declarations(declaration.tokens[start:index]),
                    TopLevelDeclaration("other", declaration.tokens[index : index + 2]),
                ]
                start = index + 2
    found += split_declarations(declaration.tokens[start:end])
    return ClassParts(declaration.tokens[: brace + 1], found, declaration.tokens[end:])
