"""Where Hugo serves a page."""

import posixpath
import re
import unicodedata

from mdkc_action.readers.files import ancestors, join
from mdkc_action.sites.generators.hugo.configuration import HugoOptions
from mdkc_action.sites.generators.hugo.content import fits, kind, logical_path, mount_of
from mdkc_action.sites.generators.hugo.dates import date_of, slug_of
from mdkc_action.sites.model import PageFile

_TOKEN = re.compile(r":(\w+)(?:\[([^\]]*)\])?")
_SLICE = re.compile(r"(\d{0,3})(?::(\d{0,3}|last))?|last")
_DATE_TOKENS = {"year": "%Y", "month": "%m", "day": "%d", "monthname": "%B", "weekdayname": "%A"}
# Go writes a layout as the parts of one fixed date.
_DATE_TOKENS |= {"2006": "%Y", "06": "%y", "01": "%m", "02": "%d", "Jan": "%b", "January": "%B"}


def route(page: PageFile, prefix: str, options: HugoOptions) -> str | None:
    mount, own_kind = mount_of(page.page_set), kind(page, options.tree)
    if own_kind == "home":
        return prefix
    if url := page.front["url"].text():
        written = _expand(url, page, options)
        if written is None:
            return None
        # Only an address that does not start with a slash is under the language's folder.
        written = written.lstrip("/") if written.startswith("/") else prefix + written
        return written if not written or "." in posixpath.basename(written) else written.rstrip("/") + "/"
    pattern = next((pattern for matcher, pattern in mount["permalinks"] if fits(matcher, page, options.tree)), None)
    if page.name in ("Index", "_Index") and (pattern or options.keeps_case):
        return None  # Hugo takes the file for its folder's page in some of its rules, and not in others
    path: str | None = _file_path(page, options)
    if pattern:
        path = _expand(pattern, page, options)
    elif own_kind == "page" and (slug := slug_of(page, options)):
        path = join(posixpath.dirname(_file_path(page, options)), slug.strip("/"))
    if path is None:
        return None
    path = _sanitised(join(path.strip("/")), options)
    if not path or path.endswith(".html"):
        return prefix + path
    return prefix + path + (".html" if own_kind in ("page", "term") and _has_ugly_address(page, options) else "/")


def _has_ugly_address(page: PageFile, options: HugoOptions) -> bool:
    if options.is_ugly or not options.ugly_sections:
        return options.is_ugly
    return "".join(_sections(page, options)[:1]).lower() in options.ugly_sections


def _file_path(page: PageFile, options: HugoOptions) -> str:
    """Where Hugo lowers a path, each space becomes a hyphen. Elsewhere a run of spaces does."""
    return logical_path(page) if options.keeps_case else logical_path(page).replace(" ", "-")


def _sanitised(path: str, options: HugoOptions) -> str:
    if options.drops_accents:
        path = "".join(char for char in unicodedata.normalize("NFD", path) if unicodedata.category(char) != "Mn")
    kept = re.sub(r"[^-\w./+~#@ ]", lambda other: other[0] if unicodedata.category(other[0])[0] in "LNM" else "", path)
    joined = re.sub(r" *- *| +", "-", kept.strip())
    return joined if options.keeps_case else joined.lower()


def _expand(pattern: str, page: PageFile, options: HugoOptions) -> str | None:
    """Fill in the tokens of a pattern, or give None if one of them is not known."""
    values = {token[0]: _token(token[1], token[2], page, options) for token in _TOKEN.finditer(pattern)}
    return None if None in values.values() else _TOKEN.sub(lambda token: values[token[0]] or "", pattern)


def _token(name: str, part: str | None, page: PageFile, options: HugoOptions) -> str | None:
    if name in _DATE_TOKENS:
        date = date_of(page, "date", options)
        return date.strftime(_DATE_TOKENS[name]) if date else None
    if name == "sections":
        return _slice(_sections(page, options), part)
    slug, file_name = slug_of(page, options), posixpath.basename(_file_path(page, options))
    base_name = None if "+" in file_name or "#" in file_name else file_name  # Hugo rewrites such a name further
    title = (page.front["title"].text() or "").replace("/", "-") or None
    value = {
        "section": "".join(_sections(page, options)[:1]),
        "title": title,
        "slug": slug or title,
        "filename": base_name,
        "contentbasename": base_name,
        "slugorfilename": slug or base_name,
        "slugorcontentbasename": slug or base_name,
    }.get(name)
    return value and _sanitised(value, options)


def _sections(page: PageFile, options: HugoOptions) -> list[str]:
    """List the folders down to a page's section. A top folder is always a section, and another needs an `_index`."""
    path = logical_path(page)
    folders = ancestors(path + "/_index" if kind(page, options.tree) != "page" else path)
    section = next(folder for folder in folders if "/" not in folder or folder in options.tree["sections"])
    return section.replace(" ", "-").split("/") if section else []


def _slice(names: list[str], part: str | None) -> str | None:
    if part is None:
        return "/".join(names)
    found = _SLICE.fullmatch(part)
    if not found:
        return None
    if part == "last":
        return "".join(names[-1:])
    start = int(found[1] or 0)
    if found[2] is None:
        return "".join(names[start : start + 1])
    return "/".join(names[start : -1 if found[2] == "last" else int(found[2] or len(names))])
