"""Sphinx, whose Markdown pages are read by MyST."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.anchors import Anchors, target_id
from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.readers.data import read_mapping
from mdkc_action.readers.files import Files, join, within
from mdkc_action.readers.python import read_python
from mdkc_action.readers.template_values import find
from mdkc_action.readers.values import as_template_values
from mdkc_action.sites.context import Context
from mdkc_action.sites.exclusions import Exclusion, chosen_by, excluded_by
from mdkc_action.sites.generators.sphinx.targets import find_target
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.menus import MAX_DEPTH, MenuItem, read_identity
from mdkc_action.sites.model import Generator, PageFile, PageSet, Site, Traits, text_option
from mdkc_action.sites.patterns import Patterns, globs
from mdkc_action.sites.routes import as_folder, public_url

_USUAL_FOLDERS = ("docs/source", "docs", "doc/source", "doc", "source", "")
_READ_THE_DOCS = (".readthedocs.yaml", ".readthedocs.yml", "readthedocs.yaml", "readthedocs.yml")
_BUILDS_FOLDERS = ("-b dirhtml", "-M dirhtml", "--builder dirhtml", "--builder=dirhtml", "make dirhtml")

_TOCTREE = r"(?m)^(`{3,}|:{3,})\{toctree\}.*\n((?s:.*?))^\1|^\.\. toctree::.*\n((?:[ \t].*\n|\n)*)"


class SphinxAnchors(Anchors):
    names_tags = False
    avoids_own_ids = True

    def slug(self, text: str, source: str) -> str:
        return target_id(text)

    def number(self, slug: str) -> str:
        counts = self._counts
        while not slug or slug in counts:
            counts[""] = counts.get("", 0) + 1
            slug = f"id{counts['']}"
        counts[slug] = 0
        return slug


@dataclass(frozen=True)
class Sphinx(Generator):
    name: str = "sphinx"
    ending: str | None = ".html"
    settings: Any = None
    """The single values of `conf.py`, for the directives that ask for one."""
    is_myst: bool = text_option(True)
    substitutes: bool = text_option(False)
    traits = Traits(
        _USUAL_FOLDERS,
        other_formats=(".rst", ".ipynb"),
        links_name_files=True,
        has_labels=True,
        yes_is_true=True,
    )

    @classmethod
    def root(cls, path: str, files: Files) -> str | None:
        reads_markdown = files.mentions(path, "myst_", "myst-", "recommonmark", "m2r", "sphinx_mdinclude")
        return posixpath.dirname(path) if reads_markdown else None

    @classmethod
    def declined(cls, path: str, files: Files) -> list[Exclusion]:
        root = posixpath.dirname(path)
        return excluded_by("exclude_patterns", read_python(path, files)["exclude_patterns"], root, _patterns)

    @classmethod
    def read(cls, path: str, root: str, files: Files) -> Site | None:
        config = read_python(path, files)
        not_sources = [name for key in ("templates_path", "html_static_path") for name in config[key].texts()]
        exclusions = [
            *excluded_by("exclude_patterns", config["exclude_patterns"], root, _patterns),
            Exclusion(root, _patterns(not_sources), "it is among the site's templates or static files"),
        ]
        exclusions += chosen_by("include_patterns", config["include_patterns"], root, _patterns)
        page_set = PageSet(root, language=language_tag(config["language"].text()), exclusions=exclusions)
        url = public_url(config["html_baseurl"]) or public_url(config["ogp_site_url"])
        ending = (config["html_link_suffix"] | config["html_file_suffix"]).text(".html")
        plain = {name: value.raw for name, value in config.entries().items() if not isinstance(value.raw, list | dict)}
        generator = cls(
            ending="/" if _builds_folders(path, files) else ending,
            # Sphinx has a default for the one setting that a directive of its own asks for.
            settings=as_template_values({"todo_include_todos": False} | plain),
            is_myst=files.mentions(path, "myst"),
            substitutes="substitution" in config["myst_enable_extensions"].texts(),
        )
        values = as_template_values(config["myst_substitutions"].raw) if generator.substitutes else None
        return Site(generator, root, root, [page_set], url, "", read_identity(config), values=values)

    def syntax(self) -> Syntax:
        includes = Extension.MYST_INCLUDES if self.is_myst else Extension.NONE
        return Syntax(includes | Extension.MYST_COMMENTS, SphinxAnchors)

    def route(self, page: PageFile, prefix: str) -> str | None:
        if self.ending is None:
            return None
        return prefix + (as_folder(page.stem, "index") if self.ending == "/" else page.stem + self.ending)

    def file_route(self, file: PageFile) -> str | None:
        """Sphinx gathers pictures in one folder, and gives other files an address with a hash in it."""
        name, prefix = posixpath.basename(file.path), file.page_set.prefix
        if name.endswith(self.traits.other_formats) and prefix is not None:
            return None if any(one.hides(file.path) for one in file.page_set.exclusions) else self.route(file, prefix)
        if (within(file.path, file.page_set.folder) or "").startswith("_static/"):
            return super().file_route(file)
        return f"_images/{name}" if name.lower().endswith((".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")) else None

    def filler(self, context: Context) -> Filler:
        from mdkc_action.sites.generators.sphinx.templates import MystFiller

        return MystFiller(context, self.substitutes)

    def find_value(self, kind: str, keys: list[str], page: PageFile, files: Files) -> Any:
        if kind in ("label", "document"):
            return find_target(kind, keys[0], page.page_set.folder, files)
        return find(self.settings, keys) if kind == "setting" else super().find_value(kind, keys, page, files)

    def menu(self, site: Site, page_set: PageSet, files: Files) -> Iterable[MenuItem]:
        config = read_python(site.configuration or "", files)
        root = (config["root_doc"] | config["master_doc"]).text() or "index"
        return [MenuItem((), root), *_toctrees(page_set.folder, root, (), files, {root}, 0)]


def _patterns(patterns: list[str]) -> Patterns:
    """In Sphinx's globs `**` matches slashes wherever it stands."""
    return globs(re.sub(r"\*\*(?=[^/])", "**/*", re.sub(r"(?<=[^/])\*\*", "*{,/**}", item)) for item in patterns)


def _builds_folders(configuration: str, files: Files) -> bool:
    """Say whether the `dirhtml` builder makes the site. It is chosen where the site is built, and not in `conf.py`."""
    if hosted := files.first(_READ_THE_DOCS):
        options = read_mapping(hosted, files)["sphinx"]
        if options["builder"].is_set and options["configuration"].path("", configuration) == configuration:
            return options["builder"].text() in ("dirhtml", "htmldir")
        return files.mentions(hosted, *_BUILDS_FOLDERS)
    return any(files.mentions(path, *_BUILDS_FOLDERS) for path in files.under(".github/workflows"))


def _toctrees(
    folder: str, stem: str, groups: tuple[str, ...], files: Files, seen: set[str], depth: int
) -> Iterator[MenuItem]:
    path = files.first(join(folder, stem + extension) for extension in (".md", ".rst"))
    for _, fenced, indented in re.findall(_TOCTREE, (files.read(path) or "") + "\n" if path else ""):
        body = fenced or indented
        inner = (*groups, *re.findall(r"^[ \t]*:?caption: *(.+)", body, re.M)[:1])
        for line in map(str.strip, body.split("\n")):
            written = re.sub(r"^.*<(.*)>$", r"\1", line).removesuffix(".md").removesuffix(".rst")
            target = join(written[1:]) if written.startswith("/") else join(posixpath.dirname(stem), written)
            if written and ":" not in written and target not in seen and depth < MAX_DEPTH:
                seen.add(target)
                yield MenuItem(inner, target)
                yield from _toctrees(folder, target, inner, files, seen, depth + 1)
