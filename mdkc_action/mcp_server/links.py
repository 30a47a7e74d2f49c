"""The links that the tools give, and the page or section that each leads to."""

from contextlib import suppress
from urllib.parse import unquote, urlsplit

from rapidfuzz import fuzz, process

from mdkc_action.errors import MdkcError
from mdkc_action.index.record import Record
from mdkc_action.mcp_server.indexes import Indexes, ServedIndex
from mdkc_action.publish.page import plain_address
from mdkc_action.search.catalog import Catalog

_ALIKE = 60  # of 100
_LONGEST_COMPARED = 200  # characters


def link_to(record: Record, index: str, indexes: Indexes) -> str:
    """A page that has no address is named by its path, after its index's name if there are several."""
    if record["url"]:
        return record["url"]
    fragment = record["anchor"] or "".join(record["section_path"][1:][-1:])
    return path_in(index, indexes, record["path"]) + (f"#{fragment}" if fragment else "")


def path_in(index: str, indexes: Indexes, path: str) -> str:
    return f"{index}:{path}" if len(indexes) > 1 else path


def follow_link(indexes: Indexes, link: str) -> tuple[list[Record], str]:
    """Give the records of the page that a link leads to, and the link's fragment."""
    name, _, rest = link.partition(":")
    if name in indexes and not rest.startswith("//"):
        indexes, link = {name: indexes[name]}, rest
    link = link.strip().removeprefix("./")
    found, failures = {}, []
    for name, index in indexes.items():
        try:
            found[name] = _find_page(index, link)
        except MdkcError as error:
            failures.append(error)
    if len(found) > 1 and "://" not in link:
        raise MdkcError(f"{link}: several indexes have this page. Set index to one of {', '.join(found)}.")
    if not found:
        raise failures[0]
    return next(iter(found.values()))


def _find_page(index: ServedIndex, link: str) -> tuple[list[Record], str]:
    by_address = _path_at(index.overview().paths, link)
    page, _, fragment = link.partition("#")

    def read(catalog: Catalog) -> tuple[list[Record], str]:
        before_last, _, last = link.rpartition("#")  # a path can hold that sign too, as in c#/loops.md
        for path, section in ((link, ""), (by_address or page, fragment), (before_last, last)):
            if records := catalog.document(path):
                return records, unquote(section).partition(":~:")[0]
        typed = page[-_LONGEST_COMPARED:]
        nearest = process.extractOne(typed, list(catalog.documents()), scorer=fuzz.ratio, score_cutoff=_ALIKE)
        advice = f"Did you mean {nearest[0]}?" if nearest else "Use search or list_pages to find a page."
        raise MdkcError(f"{link}: not in the index. {advice}")

    return index.read(read)


def _path_at(paths: dict[str, str], link: str) -> str | None:
    """A link in a page may start at the site's root, and may have a query that changes nothing."""
    for address in (plain_address(link), plain_address(link.partition("?")[0])):
        if address in paths:
            return paths[address]
        with suppress(ValueError, StopIteration):
            if link.startswith("/"):
                return next(path for url, path in paths.items() if urlsplit(url).path == address)
    return None
