"""Finds the `{{ outputs }}` and `{% statements %}` of Liquid and Jinja, and nests them into blocks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from mdkc_action.errors import DocumentError

MAX_NESTING = 15
OUTPUT, COMMENT = "{{", "{#"

_BRANCHES = ("else", "elif", "elsif", "when")
_ALWAYS_BLOCKS = ("if", "unless", "case", "for", "capture", "comment", "macro")
_NAME = re.compile(r"[-\w]*+")
_QUOTED = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""


class Marks(NamedTuple):
    """The pairs of marks around each kind of tag. Jinja has comments, and passes over a mark that is in quotes."""

    output: tuple[str, str] = ("{{", "}}")
    statement: tuple[str, str] = ("{%", "%}")
    comment: tuple[str, str] | None = None


class TemplateTag(NamedTuple):
    name: str
    argument: str
    start: int
    end: int
    """The two offsets take in the white space that a `-` trims."""


@dataclass
class TemplateNode:
    """A tag, or a block with a tag for each of its branches and for its end."""

    tags: list[TemplateTag]
    bodies: "list[list[TemplateNode]]" = field(default_factory=list)
    is_closed: bool = True
    """If false, the last tag is an empty one at the end of the text."""

    def walk(self) -> "Iterator[TemplateNode]":
        yield self
        for body in self.bodies:
            for node in body:
                yield from node.walk()


def nest(found: Iterable[TemplateTag], text_end: int) -> list[TemplateNode]:
    tags = list(found)
    blocks = {*_ALWAYS_BLOCKS, *(tag.name[3:] for tag in tags if tag.name.startswith("end"))}
    top: list[TemplateNode] = []
    opened: list[TemplateNode] = []
    for tag in tags:
        if opened and tag.name in _BRANCHES:
            opened[-1].tags.append(tag)
            opened[-1].bodies.append([])
        elif opened and tag.name == f"end{opened[-1].tags[0].name}":
            opened.pop().tags.append(tag)
        else:
            node = TemplateNode([tag])
            (opened[-1].bodies[-1] if opened else top).append(node)
            is_assignment = tag.name == "set" and "=" in tag.argument.partition("|")[0]
            if (tag.name in blocks or tag.name == "set") and not is_assignment:
                node.bodies.append([])
                opened.append(node)
            if len(opened) > MAX_NESTING:
                raise DocumentError(f"its templates are nested more than {MAX_NESTING} deep. Flatten them")
    for node in opened:
        node.is_closed = False
        node.tags.append(TemplateTag("", "", text_end, text_end))
    return top


def find_tags(text: str, position: int, marks: Marks) -> Iterator[TemplateTag]:
    # A mark that is never closed is text. Without this, each one would search to the end.
    last = {pair[0]: text.rfind(pair[1]) for pair in marks if pair}
    closers = dict(pair for pair in marks if pair)
    opening = re.compile("|".join(map(re.escape, sorted(closers, key=len, reverse=True))))
    while found := opening.search(text, position):
        if found.end() > last[found[0]]:
            position = found.end()
            continue
        is_comment = found[0] not in (marks.output[0], marks.statement[0])
        stop = _find_closer(text, found.end(), closers[found[0]], bool(marks.comment) and not is_comment)
        inner, start, end = text[found.end() : stop], found.start(), stop + len(closers[found[0]])
        while inner.startswith("-") and start > position and text[start - 1].isspace():
            start -= 1
        while inner.endswith("-") and text[end : end + 1].isspace() and end < len(text) - 1:
            end += 1
        argument, position = re.sub(r"\A[-+]|[-+]\Z", "", inner).strip(), end
        name = OUTPUT if found[0] == marks.output[0] else COMMENT
        if found[0] == marks.statement[0] and not argument.startswith("#") and (word := _NAME.match(argument)):
            name, argument = word[0], argument[word.end() :].strip()
        yield TemplateTag(name, argument, start, end)
        if name in ("raw", "comment"):
            if not (closing := _find_end_tag(name, text, end, marks)):
                return
            yield closing
            position = closing.end


def _find_closer(text: str, start: int, closer: str, skips_quotes: bool) -> int:
    stop = text.find(closer, start)
    if skips_quotes and re.search("[\"']", text[start:stop]):
        code = rf"""(?:{_QUOTED}|(?!{re.escape(closer)})[^"']){{0,2000}}+(?={re.escape(closer)})"""
        if found := re.compile(code).match(text, start, start + 4000):
            return found.end()
    return stop


def _find_end_tag(name: str, text: str, start: int, marks: Marks) -> TemplateTag | None:
    """Find the end of a block in which no other tag is read. Comments can nest."""
    begin, finish = map(re.escape, marks.statement)
    depth = 1
    for found in re.compile(rf"{begin}([-+]?)\s*+(end)?{name}\s*+[-+]?{finish}").finditer(text, start):
        if found[2]:
            depth -= 1
        elif name == "comment":
            depth += 1
        if not depth:
            content = text[start : found.start()]
            kept = content.rstrip() if found[1] == "-" else content
            return TemplateTag(f"end{name}", "", start + len(kept), found.end())
    return None
