"""DocFX, which publishes the files that its mappings choose."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.readers.data import read_data
from mdkc_action.readers.files import Files
from mdkc_action.readers.javascript import read_json_with_comments
from mdkc_action.readers.values import Value
from mdkc_action.sites.anchors import MarkdownAnchors
from mdkc_action.sites.context import Context
from mdkc_action.sites.exclusions import Exclusion
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.menus import MenuItem
from mdkc_action.sites.model import PARTIALS, Generator, NavigationEntry, PageFile, PageSet, Site, Traits
from mdkc_action.sites.patterns import Patterns, globs
from mdkc_action.sites.routes import as_prefix, public_url

_CONTENTS = {r"(?i)(?:^|/)toc\.md\Z": "it is a table of contents"}


@dataclass(frozen=True)
class DocFX(Generator):
    name: str = "docfx"
    traits = Traits(("docs", ""), not_pages=_CONTENTS | PARTIALS, navigation_names_files=True)

    @classmethod
    def read(cls, path: str, root: str, files: Files) -> Site | None:
        build = read_json_with_comments(path, files)["build"]
        unsearched = [
            pattern if value.flag() else f"!{pattern}"
            for pattern, value in build["fileMetadata"]["_noindex"].entries().items()
        ]
        exclusions = [
            Exclusion(root, _globs(unsearched), "its site's `fileMetadata` says `_noindex`", is_served=True),
            *(Exclusion(*_mapping(item, root), "it only adds to an API page") for item in build["overwrite"].items()),
        ]
        page_sets = []
        for item in build["content"].items():
            folder, only = _mapping(item, root)
            group = build["groups"][item["group"].text() or ""]
            prefix = as_prefix(group["dest"].text(""), item["dest"].text(""))
            language = language_tag(build["globalMetadata"]["_lang"].text())
            page_sets.append(PageSet(folder, prefix, language, only=only, exclusions=exclusions))
        folders = dict.fromkeys(page_set.folder for page_set in page_sets)
        entries = dict(entry for folder in folders for entry in _contents(folder, files))
        return Site(cls(), root, root, page_sets, public_url(build["sitemap"]["baseUrl"]), entries=entries)

    def syntax(self) -> Syntax:
        return Syntax(Extension.ALERT_INCLUDES, MarkdownAnchors)

    def route(self, page: PageFile, prefix: str) -> str | None:
        return f"{prefix}{page.stem}.html"

    def filler(self, context: Context) -> Filler:
        return _AnyCaseFiller(context)

    def find_file(self, kind: str, name: str, page: PageFile, files: Files) -> str | None:
        return files.in_any_case(name)

    def menu(self, site: Site, page_set: PageSet, files: Files) -> Iterable[MenuItem]:
        return [MenuItem((), stem) for stem in site.entries]


def _mapping(item: Value, root: str) -> tuple[str, Patterns]:
    """Give the folder and the files of a mapping, which may be written as just its pattern."""
    chosen = item.texts() if item.text() else item["files"].texts()
    folder = (item["src"] | item["cwd"]).path(root, ".") or ""
    return folder, _globs(chosen + [f"!{pattern}" for pattern in item["exclude"].texts()])


def _globs(patterns: list[str]) -> Patterns:
    """DocFX ignores case, and reads `**.md` as `**/*.md`."""
    plain = (re.sub(r"\*\*(?=[^/])", "**/*", pattern.replace("\\", "/").replace("|", ",")) for pattern in patterns)
    return globs(plain, ignore_case=True, with_contents=False)


def _contents(folder: str, files: Files) -> Iterator[tuple[str, NavigationEntry]]:
    for path in files.named(folder, "toc.yml", "TOC.yml"):
        for item in read_data(path, files).walk():
            title, target = item["name"].text(), (item["topicHref"] | item["href"]).path(posixpath.dirname(path))
            if title and target and target.endswith(".md"):
                yield target.removesuffix(".md"), {"title": title}


class _AnyCaseFiller(Filler):
    """DocFX's includes are written on file systems that ignore letter case."""

    def __init__(self, context: Context) -> None:
        super().__init__(context.variable)
        self._context = context

    def paths_tried(self, name: str, paths: list[str]) -> list[str]:
        return [self._context.find("file", posixpath.normpath(path)) or path for path in paths]
