"""GitBook, whose addresses follow the groups and the nesting of each space's `SUMMARY.md`."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.anchors import to_ascii
from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.readers.data import read_mapping
from mdkc_action.readers.files import Files, join
from mdkc_action.readers.values import Value, as_template_values
from mdkc_action.sites.anchors import UntitledAnchors
from mdkc_action.sites.context import Context
from mdkc_action.sites.exclusions import Exclusion, Hidden
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.menus import MenuItem
from mdkc_action.sites.model import Generator, NavigationEntry, PageFile, PageSet, Site, Traits
from mdkc_action.sites.patterns import EVERYTHING, exactly
from mdkc_action.sites.routes import as_folder, as_prefix
from mdkc_action.sites.summary import SummaryPart, read_summary, summary_menu


class _Space(NamedTuple):
    folder: str
    prefix: str | None = ""
    language: str | None = None
    hidden: str | None = None


class GitBookAnchors(UntitledAnchors):
    def slug(self, text: str, source: str) -> str:
        slug = _slug(text)
        return f"id-{slug}" if slug[:1].isdigit() else slug


@dataclass(frozen=True)
class GitBook(Generator):
    name: str = "gitbook"
    traits = Traits(navigation_names_files=True, links_name_files=True, links_start_at_base=True, renames_files=True)

    @classmethod
    def root(cls, path: str, files: Files) -> str | None:
        root, name = posixpath.split(path)
        if name == "SUMMARY.md":
            # A space needs no configuration, but GitBook keeps its images and includes in this folder.
            return root if files.has_folder(join(root, ".gitbook")) else None
        return root if name != "docs.yaml" or files.mentions(path, "gitbook.com/", "type: space") else None

    @classmethod
    def read(cls, path: str, root: str, files: Files) -> Site | None:
        spaces = [_Space(root)]
        if path.endswith("docs.yaml"):
            spaces = list(_spaces(read_mapping(path, files)["site"]["structure"], root, Value()))
        page_sets: list[PageSet] = []
        entries: dict[str, NavigationEntry] = {}
        for space in spaces:
            config_path = files.first(join(space.folder, name) for name in (".gitbook.yaml", ".gitbook.yml"))
            config = read_mapping(config_path or "", files)
            folder = config["root"].path(space.folder, ".") or ""
            summary = config["structure"]["summary"].path(folder, "SUMMARY.md") or ""
            readme = config["structure"]["readme"].path(folder, "README.md") or ""
            exclusions = [Exclusion("", exactly([summary]), "it is the table of contents")]
            if space.hidden:
                exclusions.append(Exclusion(folder, EVERYTHING, space.hidden, is_stated=True))
            unlisted = "`SUMMARY.md` does not list it" if files.has(summary) else None
            page_sets.append(PageSet(folder, space.prefix, space.language, exclusions=exclusions, unlisted=unlisted))
            entries |= {posixpath.splitext(readme)[0]: NavigationEntry(route="")} if files.has(readme) else {}
            entries |= _entries(summary, folder, files)
        if not page_sets:
            return None
        variables = files.first(join(folder, ".gitbook/vars.yaml") for folder in (page_sets[0].folder, root))
        values = as_template_values(read_mapping(variables or "", files).raw)
        return Site(cls(), root, page_sets[0].folder, page_sets, base=None, entries=entries, values=values)

    def syntax(self) -> Syntax:
        return Syntax(Extension.PERCENT_TAGS | Extension.PERCENT_INCLUDES, GitBookAnchors)

    def hides(self, page: PageFile) -> Iterable[Hidden]:
        if page.front["if"].is_set:
            yield Hidden("its front matter shows it only `if` a visitor fits", is_served=True)

    def route(self, page: PageFile, prefix: str) -> str | None:
        entry = self.entry(page) or {"route": as_folder(page.stem, "README").lower()}
        return (prefix + entry["route"]).rstrip("/")

    def filler(self, context: Context) -> Filler:
        from mdkc_action.sites.generators.gitbook.templates import GitBookFiller

        return GitBookFiller(context)

    def menu(self, site: Site, page_set: PageSet, files: Files) -> Iterable[MenuItem]:
        return summary_menu(page_set.folder, files)


def _spaces(structure: Value, root: str, section: Value, hidden: str | None = None) -> Iterator[_Space]:
    """Yield the spaces of a site. A space is served under its section's path and its own, less those by default."""
    for item in structure.items():
        is_hidden = item["draft"].flag() or item["hidden"].flag() or item["condition"].is_set
        reason = "its space is a draft, is hidden or is for some visitors only" if is_hidden else hidden
        kind, folder = item["type"].text(), item["content"]["directory"].path(root)
        if kind != "space":
            yield from _spaces(item["children"], root, item if kind == "section" else section, reason)
        elif folder is not None:
            is_default = item["default"].flag() or len(structure.items()) == 1
            section_path = "" if is_default and section["default"].flag() else section["path"].text("")
            prefix = as_prefix(section_path, "" if is_default else item["path"].text())
            yield _Space(folder, prefix, language_tag(item["content"]["language"].text()), reason)


def _entries(summary: str, folder: str, files: Files) -> dict[str, NavigationEntry]:
    entries: dict[str, NavigationEntry] = {}
    for link in read_summary(summary, files):
        if "://" in link.target or not link.target:
            continue
        group = [_group_slug(link.group)] if link.group and link.group.level > 1 else []
        slugs = [_page_slug(item.target) for item in (*link.parents, link)]
        # The first page is the space's own.
        route = "/".join(group + slugs) if entries else ""
        entries.setdefault(
            posixpath.splitext(join(folder, link.target))[0], NavigationEntry(title=link.title, route=route)
        )
    return entries


def _page_slug(target: str) -> str:
    folder, name = posixpath.split(posixpath.splitext(join(target))[0])
    return _slug(posixpath.basename(folder) if name.lower() == "readme" and folder else name)


def _group_slug(group: SummaryPart) -> str:
    chosen = re.search(r'\bid="([^"]+)"', group.html)
    return chosen[1] if chosen else _slug(group.title)


def _slug(text: str) -> str:
    plain = to_ascii(text.lower().replace("&", " and ").replace("'", "").replace("’", ""))
    return re.sub(r"[^a-z0-9_.+]+", "-", plain).strip("-")[:100]
