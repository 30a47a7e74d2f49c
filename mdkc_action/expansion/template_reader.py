"""What Liquid and Jinja share: blocks that decide, repeat and include, and what becomes of one that is not known."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import Any

from mdkc_action.expansion.files import MAX_CHARS, IncludedFiles, LimitError
from mdkc_action.expansion.filler import Filler
from mdkc_action.expansion.template_tags import (
    COMMENT,
    MAX_NESTING,
    OUTPUT,
    Marks,
    TemplateNode,
    TemplateTag,
    find_tags,
    nest,
)
from mdkc_action.markdown.edits import Edit, apply_edits
from mdkc_action.markdown.withheld import without_credentials, without_texts
from mdkc_action.readers.template_values import Opaque, UnresolvedError

MAX_STEPS = 200_000
"""A tag or an operation is one step, and so is each hundred items or ten thousand characters that it goes through."""

Scope = ChainMap[str, Any]

_DECIDING = ("if", "unless", "case", "for", "tablerow", "call", "filter")
_SAVING = ("capture", "set", "macro")
_CHOOSES_A_TEXT = r"""(?s)(?=.*["']).*\b(?:if|and|or|default|d)\b"""


class Jump(Enum):
    CONTINUE = auto()
    BREAK = auto()
    UNKNOWN = auto()


class BlockReader:
    """A subclass reads its language's expressions and statements. The filler is told what came of each."""

    def __init__(self, filler: Filler, marks: Marks) -> None:
        self.filler, self._marks = filler, marks
        self._steps, self._depth = 0.0, 0
        self._jump: Jump | None = None
        """Set from a `break` or a `continue` until its loop has taken note."""

    def output(self, node: TemplateNode, text: str, scope: Scope) -> str:
        raise UnresolvedError

    def statement(self, node: TemplateNode, text: str, scope: Scope) -> list[Edit]:
        """Give the edits for a statement, or raise UnresolvedError."""
        raise UnresolvedError

    def forget(self, tag: TemplateTag, unknown: Opaque, scope: Scope) -> None:
        """Make unknown whatever a tag would set, since it may or may not run."""

    def fill_text(self, text: str, start: int, files: IncludedFiles) -> list[Edit]:
        return self.fill_tags(find_tags(text, start, self._marks), text, files)

    def fill_tags(self, tags: Iterable[TemplateTag], text: str, files: IncludedFiles) -> list[Edit]:
        self.files = files
        return self._edits(nest(tags, len(text)), text, len(text), Scope())

    def step(self, steps: float = 1) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS or self._depth > 4 * MAX_NESTING:
            raise LimitError("its templates repeat or nest too much. Simplify them")

    def counted(self, value: Any) -> Any:
        """Charge a pass over a value to the page's limit."""
        if isinstance(value, str):
            self.make_room(len(value))
            self.step(len(value) / 10_000)
        elif isinstance(value, list | tuple | dict):
            self.make_room(len(value))
            self.step(len(value) / 100)
        return value

    def counted_whole(self, value: Any) -> Any:
        """Charge a pass over a value and all that is in it."""
        if isinstance(self.counted(value), list | tuple | dict):
            for item in value.values() if isinstance(value, dict) else value:
                self.step(0.1)
                self.counted_whole(item)
        return value

    def make_room(self, size: int) -> None:
        if size > MAX_CHARS:
            raise LimitError(f"its templates make over {MAX_CHARS:,} characters. Simplify them")

    def or_unknown(self, evaluate: Callable[[], Any]) -> Any:
        """Give a value that is only passed on, so that it matters only where it is used."""
        try:
            return evaluate()
        except UnresolvedError as error:
            return Opaque(error.variables)

    def replaced(self, node: TemplateNode, text: str = "") -> list[Edit]:
        if text and not self.files.count_chars(len(text)):
            self.make_room(MAX_CHARS + 1)
        return [Edit(node.tags[0].start, node.tags[-1].end, text)]

    def body(self, node: TemplateNode, text: str, scope: Scope) -> str:
        """Give the text of a block's first branch."""
        start, end = node.tags[0].end, node.tags[1].start
        return str(self.counted(apply_edits(text, self._edits(node.bodies[0], text, end, scope), start, end)))

    def captured(self, node: TemplateNode, text: str, scope: Scope) -> str:
        """Give the text of a block that becomes a value, and so must hold nothing unknown."""
        unresolved, withheld = len(self.filler.unresolved), len(self.filler.withheld)
        body = self.body(node, text, scope)
        lacking, left = self.filler.withheld[withheld:], self.filler.unresolved[unresolved:]
        del self.filler.withheld[withheld:], self.filler.unresolved[unresolved:]
        if lacking or left:
            raise UnresolvedError(*(name for one in lacking for name in one.variables))
        return body

    def choose(self, node: TemplateNode, text: str, scope: Scope, holds: Callable[[TemplateTag], bool]) -> list[Edit]:
        """Keep the first branch whose condition holds."""
        for index, tag in enumerate(node.tags[:-1]):
            if tag.name == "else" or holds(tag):
                before = Edit(node.tags[0].start, tag.end, "")
                after = Edit(node.tags[index + 1].start, node.tags[-1].end, "")
                return [before, *self._edits(node.bodies[index], text, after.start, scope), after]
        return self.replaced(node)

    def repeat(self, node: TemplateNode, text: str, scope: Scope, rounds: Iterable[dict[str, Any]]) -> list[Edit]:
        """Give a loop's text, from the names that each round sets. With no round, its `else` applies."""
        pieces, size, withheld, count = [], 0, self.filler.withheld, len(self.filler.withheld)
        for names in rounds:
            self.step()
            pieces.append(self.body(node, text, scope.new_child(names)))
            self.make_room(size := size + len(pieces[-1]))
            withheld[count:] = dict.fromkeys(withheld[count:])  # each round withholds the same passages
            jump, self._jump = self._jump, None
            if jump is Jump.UNKNOWN:
                raise UnresolvedError
            if jump is Jump.BREAK:
                break
        return self.replaced(node, "".join(pieces)) if pieces else self.choose(node, text, scope, lambda tag: False)

    def leave_out_the_rest(self, tag: TemplateTag, text: str) -> None:
        self.filler.withhold(text[tag.start : tag.end], UnresolvedError())
        self._jump = Jump.UNKNOWN

    def include(self, name: str, candidates: list[str], scope: Scope) -> str:
        """Give a file's text, filled in. HTML that is not understood throughout is not worth showing."""

        def fill(path: str, text: str) -> str:
            unresolved = len(self.filler.unresolved)
            nodes = nest(find_tags(self.counted(text), 0, self._marks), len(text))
            filled = apply_edits(text, self._edits(nodes, text, len(text), scope))
            if path.endswith((".html", ".liquid")) and len(self.filler.unresolved) > unresolved:
                raise UnresolvedError
            return filled

        included = self.files.include(name, candidates, fill)
        if included is None:
            raise UnresolvedError
        return included

    def _edits(self, nodes: list[TemplateNode], text: str, end: int, scope: Scope) -> list[Edit]:
        edits: list[Edit] = []
        self._depth += 1
        for node in nodes:
            written = [text[tag.start : tag.end].strip() for tag in node.tags]
            self.step(1 + sum(map(len, written)) / 100)
            try:
                edits += self._node_edits(node, text, scope)
                self.filler.filled += written
            except UnresolvedError as error:
                edits += self._unknown_edits(node, text, scope, error)
            if self._jump:
                edits.append(Edit(node.tags[-1].end, end, ""))
                break
        self._depth -= 1
        return edits

    def _node_edits(self, node: TemplateNode, text: str, scope: Scope) -> list[Edit]:
        tag = node.tags[0]
        if tag.name in (COMMENT, "comment"):
            return self.replaced(node)
        if not node.is_closed:
            raise UnresolvedError
        if tag.name == OUTPUT:
            return self.replaced(node, self.output(node, text, scope))
        if tag.name == "raw":
            return [Edit(one.start, one.end, "") for one in node.tags]
        if tag.name in ("break", "continue"):
            self._jump = Jump.BREAK if tag.name == "break" else Jump.CONTINUE
            return self.replaced(node)
        return self.statement(node, text, scope)

    def _unknown_edits(self, node: TemplateNode, text: str, scope: Scope, error: UnresolvedError) -> list[Edit]:
        """Leave out whatever may not be printed. Any other tag stays as it is written."""
        tag, unknown = node.tags[0], Opaque(error.variables)
        written = text[tag.start : tag.end]
        if tag.name == OUTPUT and re.match(_CHOOSES_A_TEXT, tag.argument):
            self.filler.withhold(without_texts(written), error)
        elif node.bodies and (tag.name.startswith(_DECIDING) or tag.name in _SAVING or len(node.bodies) > 1):
            self.filler.withhold(written, error)
        elif not node.bodies or self.filler.shows_blocks_called(tag.name, written):
            self.forget(tag, unknown, scope)
            kept = without_credentials(written)
            self.filler.unresolved.append(kept.strip())
            inner = self._edits(node.bodies[0], text, node.tags[1].start, scope) if node.bodies else []
            return [Edit(tag.start, tag.end, kept), *inner] if kept != written else inner
        for inside in node.walk():
            self.step()
            self.forget(inside.tags[0], unknown, scope)
        if _may_jump(node):
            self._jump = Jump.UNKNOWN
        return self.replaced(node)


def _may_jump(node: TemplateNode) -> bool:
    """Say whether a node may end a round of the loop around it."""
    name = node.tags[0].name
    bodies = node.bodies[1:] if name == "for" else node.bodies
    return name in ("break", "continue") or any(_may_jump(inner) for body in bodies for inner in body)


def loop_facts(index: int, length: int) -> dict[str, Any]:
    """Give what both languages say of a loop's round."""
    return {"index": index + 1, "index0": index, "first": not index, "last": index == length - 1, "length": length}
