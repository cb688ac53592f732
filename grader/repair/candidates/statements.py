"""Edits that add, take out or move a whole statement."""

from collections.abc import Iterator

from grader.repair.edits import Candidate, Change, change, replacing, swapping
from grader.repair.syntax.names import is_on_device
from grader.repair.syntax.program import LOOPS, StudentProgram
from grader.repair.syntax.tree import Node

BARRIER = "__syncthreads"


def new_barriers(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """Puts a barrier after a statement that uses shared memory."""
    if node.kind != "block" or not is_on_device(node):
        return
    shared = {variable.name for variable in program.names.variables if variable.is_shared}
    places = [statement for statement in node.children if statement.names() & shared]
    cost = 1.5 + (sum(outer.kind in LOOPS for outer in node.ancestors()) > 1)  # one in an inner loop works, slowly
    cost += 1.5 * any(outer.kind == "if" for outer in node.ancestors())  # and one in a branch, while all take it
    for statement in places:
        if statement.kind != "declaration" or statement.children[1].word not in shared:
            yield Candidate("barrier", cost, statement, (_after(statement, f"{BARRIER}();"),), _last_line(statement))


def without_a_statement(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """An early return, a sum that is set to 0 again, a call made twice, or a semicolon that ends a loop or an `if`."""
    if node.parent is None:
        return
    if node.kind == "empty" and node.parent.kind in ("if", *LOOPS) and node is node.parent.children[-1]:
        # The next statement becomes the body, so the change takes that in too.
        for body in node.parent.later_siblings()[:1]:
            without = Change(node.file.name, node.start, body.end, node.file.text[node.end : body.end])
            yield Candidate("stray-statement", -4, node, (without,), (node.start, node.end))
    elif node.parent.kind == "block" and node.kind in ("expression", "jump"):
        is_reset = node.children[0].is_a("assignment", "=") and node.children[0].children[1].kind == "number"
        yield replacing(node, "", "stray-statement", 2 if is_reset or node.kind == "jump" else 4)
    elif node.kind == "if" and len(node.children) == 2:
        condition, body = node.children
        if any(each.kind == "jump" for each in body.walk()) and node.parent.kind == "block":
            yield replacing(node, "", "stray-statement", 2.5)
        else:
            yield replacing(node, body.text, "stray-statement", 3 if _has_barrier(body) else 5, condition)


def moved_statements(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """Exchanges two neighbours, or moves a statement over the brace next to it."""
    block = node.parent
    if block is None or block.kind != "block" or node.kind == "declaration":
        return
    owner, following = block.parent, next(iter(node.later_siblings()), None)
    if following and following.kind != "declaration" and (_has_barrier(node) or _has_barrier(following)):
        moved = node if _is_barrier(node) else following
        yield swapping(node, following, "misplaced-statement", 1.8)._replace(node=moved, mark=(moved.start, moved.end))
    elif following and following.kind != "declaration" and not is_on_device(node):
        moved = following if any(each.kind == "launch" for each in node.walk()) else node
        yield swapping(node, following, "misplaced-statement", 4.5)._replace(node=moved, mark=(moved.start, moved.end))
    if owner and owner.kind in ("if", *LOOPS) and owner.parent and owner.parent.kind == "block" and not following:
        changes = (change(node, node, ""), _after(owner, node.on_one_line))
        cost = 1.8 if _is_barrier(node) else 4.5
        yield Candidate("misplaced-statement", cost, node, changes, (node.start, node.end))


def _is_barrier(statement: Node) -> bool:
    """`block.sync()` and `cg::sync(block)` are barriers too."""
    return statement.is_a("expression", BARRIER, "sync")


def _has_barrier(node: Node) -> bool:
    return any(map(_is_barrier, node.walk()))


def _after(statement: Node, text: str) -> Change:
    return Change(statement.file.name, statement.end, statement.end, f" {text}")


def _last_line(statement: Node) -> tuple[int, int]:
    start = max(statement.start, statement.file.text.rfind("\n", 0, statement.end) + 1)
    line = statement.file.text[start : statement.end]
    return statement.end - len(line.lstrip()), statement.end
