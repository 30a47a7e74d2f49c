"""An llms.txt file, and the files nested under it where one would be too long."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import chain, count, groupby
from typing import NamedTuple
from urllib.parse import quote

from mdkc_action.publish.folder import Content, Folder
from mdkc_action.publish.page import as_markdown, encoded, one_line

MAX_CHARS = 50_000
"""Assistants cut a fetched page short somewhere past this."""

_MOST_NESTED_SECTIONS = 100
_ROOM_FOR_HEADER = 6000


class Link(NamedTuple):
    section: tuple[str, ...]
    """The groups of the navigation that it is in, from the outermost. There is at least one."""
    title: str
    url: str
    notes: str = ""


class Header(NamedTuple):
    title: str
    summary: str
    remark: str = ""
    """Markdown for a paragraph under the summary."""


class Names(NamedTuple):
    listing: str
    full_text: str


class Listings:
    """Collects the text files of one site, and gives each a name that is free."""

    def __init__(self, base: str, folder: Folder) -> None:
        self.base, self._folder = base, folder
        self.files: dict[str, Content] = {}

    def address(self, name: str) -> str:
        return self.base + quote(name, "/@")

    def reserve(self, folder: str, label: str) -> Names:
        """Take the names for a set of pages whose addresses are under a folder."""
        folder = "" if self._folder.refusal(posixpath.join(folder, "llms.txt")) else folder
        return Names(self._free_name(folder, "llms", label), self._free_name(folder, "llms-full", label))

    def _free_name(self, folder: str, stem: str, label: str) -> str:
        """Take `STEM.txt` in a folder if it is free, and otherwise a name that has the label in it."""
        slug = re.sub(r"[^\w.]+", "-", label.lower())[:50].strip("-.") or "pages"
        endings = chain(["", f"-{slug}"], (f"-{slug}-{number}" for number in count(2)))
        names = (posixpath.join(folder, f"{stem}{ending}.txt") for ending in endings)
        name = next(name for name in names if name not in self.files and not self._folder.refusal(name))
        self.files[name] = ()
        return name

    def add(self, name: str, header: Header, links: Sequence[Link], others: Sequence[Link] = ()) -> None:
        """Write the listing `name`. `others` lead to further listings, and stay in this one if they can."""
        folder = posixpath.dirname(name)
        while _size(others) > MAX_CHARS // 2:
            others = self._nest(folder, header, others)
        while _size([*links, *others]) > MAX_CHARS - _ROOM_FOR_HEADER:
            links = self._nest(folder, header, links)
        self.files[name] = _render(header, [*links, *others])

    def _nest(self, folder: str, header: Header, links: Sequence[Link]) -> list[Link]:
        """Move links to files of their own, and give the links to those."""
        sections = [(title, list(own)) for title, own in groupby(links, lambda link: link.section[0])]
        if len(sections) > _MOST_NESTED_SECTIONS:
            sections = [("Pages", list(links))]
        nested = []
        for section, own in sections:
            parts = list(_parts(own))
            for number, part in enumerate(parts, 1):
                title = section if len(parts) == 1 else f"{section}, part {number}"
                name = self._free_name(folder, "llms", title)
                self.files[name] = _render(Header(f"{header.title}: {title}", header.summary), part)
                nested.append(Link(("Sections",), title, self.address(name), _contents(part)))
        return nested


def _parts(links: list[Link]) -> Iterator[list[Link]]:
    part: list[Link] = []
    size = 0
    for link in links:
        added = len(_line(link)) + (0 if part and part[-1].section == link.section else len(_heading(link.section)))
        if part and size + added > MAX_CHARS - _ROOM_FOR_HEADER:
            yield part
            part, size = [], len(_heading(link.section))
        part.append(link)
        size += added
    yield part


def _contents(links: list[Link]) -> str:
    """Say what a nested file holds, by its groups or else by its pages."""
    groups = dict.fromkeys(link.section[-1] for link in links)
    return one_line(", ".join(groups if len(groups) > 1 else (link.title for link in links)))


def _size(links: Sequence[Link]) -> int:
    return len(_sections(links))


def _render(header: Header, links: Sequence[Link]) -> Content:
    top = [f"# {as_markdown(header.title)}", f"> {as_markdown(header.summary)}", header.remark]
    return encoded("\n\n".join(filter(None, top))), b"\n", encoded(_sections(links))


def _sections(links: Sequence[Link]) -> str:
    grouped = groupby(links, lambda link: link.section)
    return "".join(_heading(section) + "".join(map(_line, own)) for section, own in grouped)


def _heading(section: tuple[str, ...]) -> str:
    return f"\n## {as_markdown(one_line(': '.join(section)))}\n\n"


def _line(link: Link) -> str:
    notes = f": {as_markdown(link.notes)}" if link.notes else ""
    return f"- [{as_markdown(link.title)}]({link.url}){notes}\n"
