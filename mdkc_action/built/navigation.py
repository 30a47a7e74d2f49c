"""The order and the groups of a built site's pages, from the site's own menus.

One page seldom shows the whole navigation, since a sidebar is folded or covers one section. So the sidebars of several
pages are merged, and the bar at the top says in which order their sections come.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin

from selectolax.lexbor import LexborHTMLParser

from mdkc_action.built.head import read_head
from mdkc_action.built.menus import FindPage, MenuEntry, read_menus

_CONTENTS_FILE = "toc.html"  # where a script fills the sidebar, it is taken from here
_FRUITLESS_READS = 5  # in one folder. Its other pages are then taken to be in no menu either
_TITLES_COMPARED = 9

ReadFile = Callable[[str], bytes | None]
"""Gives a file of the built site, or None if there is none."""


class _Sidebar(NamedTuple):
    entries: list[MenuEntry]
    bar: list[MenuEntry]
    """The entries of the same page's other menus."""


def in_menu_order(pages: Collection[str], base: str, read: ReadFile) -> dict[str, tuple[str, ...]]:
    """Give each page's groups, with the pages in order. Pages are named by their files, and `base` ends in a slash."""
    pages = sorted(pages, key=lambda page: (_stem(page).count("/"), _stem(page) != "", page))
    listed = _join_sidebars(list(_read_sidebars(pages, base, read)))
    return {entry.page: entry.groups for entry in _with_unlisted(_without_main_group(listed), pages)}


def site_name(pages: list[str], read: ReadFile) -> str:
    """Give the part that the titles of most pages share, as in "Pots | Garden". It is empty if there is none."""
    titles = {read_head(read(page) or b"").title for page in pages[:: len(pages) // _TITLES_COMPARED + 1]}
    parts = Counter(part for title in sorted(titles) for part in dict.fromkeys(re.split(r" (?:[-–—|·•»]|::) ", title)))
    name, uses = parts.most_common(1)[0] if parts else ("", 0)
    return name if 2 * uses > max(len(titles), 2) else ""


def _read_sidebars(pages: list[str], base: str, read: ReadFile) -> Iterator[_Sidebar]:
    """Read only pages that no sidebar has listed yet. Each of them unfolds its own part of the navigation."""
    by_address = {_stem(unquote(base) + page): page for page in pages}
    listed: set[str] = set()
    fruitless: Counter[str] = Counter()
    contents_files: set[str] = set()

    def finder(file: str) -> FindPage:
        def find_page(href: str) -> str | None:
            try:
                return None if "#" in href else by_address.get(_stem(unquote(urljoin(base + quote(file), href))))
            except ValueError:
                return None

        return find_page

    for page in pages:
        folder = posixpath.dirname(_stem(page))
        if page in listed or fruitless[folder] >= _FRUITLESS_READS:
            continue
        menus = read_menus(LexborHTMLParser(read(page) or b"", encoding=True), finder(page))
        for file in (posixpath.join(above, _CONTENTS_FILE) for above in _folders_above(page)):
            if file not in contents_files and (html := read(file)):
                menus += read_menus(LexborHTMLParser(html, encoding=True), finder(file), "body")
            contents_files.add(file)
        if menus := [_tidied(menu, page) for menu in menus]:
            largest = max(reversed(menus), key=len)
            yield _Sidebar(largest, [entry for menu in menus if menu is not largest for entry in menu])
            listed.update(entry.page for entry in largest)
        fruitless[folder] += page not in listed


def _tidied(menu: list[MenuEntry], own_page: str) -> list[MenuEntry]:
    """Take away the groups that are none of the navigation's."""
    # A list whose only link leads to the page itself chooses a language or a version.
    of_others = {name for entry in menu if entry.page != own_page for name in entry.groups}
    menu = [entry for entry in menu if of_others.issuperset(entry.groups)]
    # A caption over a whole menu, such as "Contents", tells no pages apart. Links to the home page may stand above it.
    groups = [set(entry.groups) for entry in menu if _stem(entry.page)]
    shared = set.intersection(*groups) if groups else set()
    return [entry._replace(groups=tuple(name for name in entry.groups if name not in shared)) for entry in menu]


def _join_sidebars(sidebars: list[_Sidebar]) -> list[MenuEntry]:
    """Give each page that a menu lists, once, with the most groups that any sidebar puts it in."""
    top_bar = _top_bar(sidebars)
    order: list[str] = []
    entries: dict[str, MenuEntry] = {}
    sections = {entry.page: position for position, entry in enumerate(top_bar)}
    in_bar = set(sections)
    for sidebar in sidebars:
        own = [entry.page for entry in sidebar.entries]
        if not sidebar.bar and 2 * len(in_bar.intersection(own)) > len(own):
            continue  # the page has no sidebar, and this is the bar itself
        leads_here = _leading_to(own, top_bar) or _leading_to(own, entries.values())
        groups = (*leads_here[0].groups, leads_here[0].label) if len(leads_here) == 1 else ()
        section = sections[leads_here[0].page] if leads_here else len(top_bar)
        landing = [entry._replace(groups=()) for entry in leads_here[:1] if entry.page not in own]
        order = _merged(order, [entry.page for entry in landing] + own)
        for entry in landing + sidebar.entries:
            entry = entry._replace(groups=tuple(dict.fromkeys(groups + entry.groups)))
            if entry.page not in entries:
                entries[entry.page], sections[entry.page] = entry, section
            elif len(entry.groups) > len(entries[entry.page].groups):
                entries[entry.page] = entry
    entries = {entry.page: entry for entry in top_bar} | entries
    order = sorted(dict.fromkeys([*order, *entries]), key=sections.__getitem__)
    return [entries[page] for page in order]


def _without_main_group(entries: list[MenuEntry]) -> list[MenuEntry]:
    """Where most of a site is in the groups of one section, such as "Docs", they stand under their own names."""
    sizes = Counter(entry.groups[0] for entry in entries if len(entry.groups) > 1)
    main = {name for name, size in sizes.items() if 2 * size > len(entries)}
    return [
        entry._replace(groups=entry.groups[1:]) if len(entry.groups) > 1 and entry.groups[0] in main else entry
        for entry in entries
    ]


def _top_bar(sidebars: list[_Sidebar]) -> list[MenuEntry]:
    """Give the links that most pages have outside their sidebar."""
    uses = Counter(page for sidebar in sidebars for page in {entry.page for entry in sidebar.bar})
    with_bar = sum(bool(sidebar.bar) for sidebar in sidebars)
    entries: dict[str, MenuEntry] = {}
    for entry in (entry for sidebar in sidebars for entry in sidebar.bar):
        if 2 * uses[entry.page] > with_bar:
            entries.setdefault(entry.page, entry)
    return list(entries.values())


def _leading_to(sidebar: list[str], links: Iterable[MenuEntry]) -> list[MenuEntry]:
    """Give the links to a page of a sidebar, or to a folder that has all its pages. A single one names its section."""
    pages, folder = set(sidebar), f"{posixpath.commonpath(sidebar)}/" if sidebar else ""
    return [one for one in links if (stem := _stem(one.page)) and (one.page in pages or folder.startswith(f"{stem}/"))]


def _merged(order: list[str], menu: list[str]) -> list[str]:
    """Put each new page of a menu after the page that it follows there."""
    known = set(order)
    after: dict[str | None, list[str]] = {}
    last = None
    for page in dict.fromkeys(menu):
        if page in known:
            last = page
        else:
            after.setdefault(last, []).append(page)
    leading = after.get(None, [])
    first_known = next((page for page in menu if page in known), None)
    merged = []
    for page in order:
        merged += [*(leading if page == first_known else ()), page, *after.get(page, ())]
    return merged if first_known else merged + leading


def _with_unlisted(listed: list[MenuEntry], pages: list[str]) -> Iterator[MenuEntry]:
    """Put the home page first. A page in no menu follows its folder's listed page, or else goes last, by folder."""
    by_stem = {_stem(entry.page): entry for entry in listed}
    followers: dict[str | None, list[str]] = {}
    for page in sorted(set(pages) - {entry.page for entry in listed}, key=_stem):
        owner = next((by_stem[above].page for above in _folders_above(page) if above and above in by_stem), None)
        followers.setdefault(owner, []).append(page)
    yield from (MenuEntry(page, "") for page in pages[:1] if not _stem(page))
    for entry in listed:
        own = followers.get(entry.page, [])
        groups = tuple(dict.fromkeys((*entry.groups, entry.label))) if own else entry.groups
        yield from (MenuEntry(page, "", groups) for page in (entry.page, *own) if _stem(page))
    rest = [page for page in followers.get(None, ()) if _stem(page)]
    yield from sorted((MenuEntry(page, "", _folder_group(page)) for page in rest), key=lambda entry: entry.groups)


def _folder_group(page: str) -> tuple[str, ...]:
    folder, is_inside, _ = _stem(page).partition("/")
    return (re.sub(r"[-_]+", " ", folder).strip().capitalize(),) if is_inside else ()


def _stem(address: str) -> str:
    """Give what the ways of writing one page's address have in common."""
    return re.sub(r"(?i)(?:(?:^|/)index)?(?:\.html?)?/?\Z", "", address.partition("?")[0], count=1)


def _folders_above(page: str) -> Iterator[str]:
    """From the nearest, down to the site's own, which is empty."""
    while page:
        page = posixpath.dirname(page)
        yield page
