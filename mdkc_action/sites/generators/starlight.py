"""Starlight, the docs theme of Astro."""

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass, replace

from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.anchors import Anchors
from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.readers.files import Files, join
from mdkc_action.readers.javascript import read_script, read_script_names, read_script_or_data, script_names
from mdkc_action.readers.values import Value
from mdkc_action.sites.context import Context
from mdkc_action.sites.exclusions import Exclusion, chosen_by
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.menus import MenuItem, read_identity, read_sidebars
from mdkc_action.sites.model import PARTIALS, Generator, PageFile, PageSet, Site, Traits
from mdkc_action.sites.routes import as_file, as_folder, as_prefix, public_url, site_address, with_slash

_PACKAGE = "@astrojs/starlight"
_UNDERSCORED = {r"(?:^|/)_[^/]*\Z": "Astro leaves out a file whose name starts with `_`"}


class StarlightAnchors(Anchors):
    smart_dashes = True


@dataclass(frozen=True)
class Starlight(Generator):
    name: str = "starlight"
    builds_files: bool = False
    trailing_slash: bool = True
    traits = Traits(
        ("src/content/docs", "docs/src/content/docs"), "public", _UNDERSCORED | PARTIALS, renames_files=True
    )

    @classmethod
    def root(cls, path: str, files: Files) -> str | None:
        root = posixpath.dirname(path)
        return root if files.mentions(path, _PACKAGE) or files.mentions(join(root, "package.json"), _PACKAGE) else None

    @classmethod
    def read(cls, path: str, root: str, files: Files) -> Site | None:
        config = read_script(path, files, root)
        theme = _theme(config)
        source = config["srcDir"].path(root, "src")
        source = join(root, "src") if source is None else source
        folder = join(source, "content/docs")
        collections = files.first(join(source, name) for name in script_names("content.config", "content/config"))
        has_own_ids = collections is not None and files.mentions(collections, "generateId")
        main = PageSet(folder, None if has_own_ids else "", exclusions=_unloaded(collections, root, folder, files))
        page_sets = _with_versions(_languages(main, theme), theme)
        base = as_prefix(config["base"].text("/"))
        builds_files = config["build"]["format"].text() in ("file", "preserve")
        generator = cls(builds_files=builds_files, trailing_slash=config["trailingSlash"].text() != "never")
        notes = ["its content collection has a `generateId` function, so it has no addresses"] if has_own_ids else []
        url = site_address(public_url(config["site"]), base)
        return Site(generator, root, folder, page_sets, url, base, read_identity(theme), notes=notes)

    def syntax(self) -> Syntax:
        return Syntax(Extension.PERCENT_TAGS | Extension.PARTIAL_TAGS, StarlightAnchors)

    def route(self, page: PageFile, prefix: str) -> str | None:
        """A page's slug has the folders of its language and version in it."""
        slug = (page.front["slug"].text() or "").strip("/")
        slug = slug or "/".join(part.lower().translate(Anchors.letters) for part in (prefix + page.stem).split("/"))
        if self.builds_files and self.trailing_slash:
            return as_file(slug.removesuffix("/index"), ".html", "index")
        return with_slash(as_folder(slug, "index"), self.trailing_slash)

    def filler(self, context: Context) -> Filler:
        if not context.path.endswith(".mdoc"):
            return super().filler(context)
        from mdkc_action.sites.markdoc import MarkdocFiller

        return MarkdocFiller(context)

    def menu(self, site: Site, page_set: PageSet, files: Files) -> Iterable[MenuItem]:
        return read_sidebars(_theme(read_script_or_data(site.configuration or "", files, site.root)).find("sidebar"))


def _theme(config: Value) -> Value:
    return Value(next(iter(config.calls(_PACKAGE)), None))


def _unloaded(collections: str | None, root: str, folder: str, files: Files) -> list[Exclusion]:
    """A site may load its pages by patterns of its own, and not with Starlight's loader."""
    if collections is None or not files.mentions(collections, "glob("):
        return []
    loader = read_script_names(collections, files, root)["collections"]["docs"]["loader"]
    return chosen_by("pattern", loader["pattern"], folder) if loader["base"].path(root) == folder else []


def _languages(main: PageSet, theme: Value) -> list[PageSet]:
    locales = {key: locale["lang"].text() for key, locale in theme["locales"].entries().items()}
    default = theme["defaultLocale"].text()
    page_sets = [replace(main, language=language_tag(locales.pop("root", None), locales.get(default or ""), default))]
    for key, code in locales.items():
        # A locale's key is the slug of its folder, which may have capitals.
        folders = dict.fromkeys([key, language_tag(key) or key])
        page_sets += [
            replace(_inside(main, name), language=language_tag(code, key))
            for name in folders
            if name.lower() == key.lower()
        ]
    return page_sets


def _with_versions(page_sets: list[PageSet], theme: Value) -> list[PageSet]:
    """Follow the versions plugin, which keeps each archived version in a folder of each language."""
    plugin = Value(next(iter(theme.calls("starlight-versions")), None))
    slugs = [slug for version in plugin["versions"].items() if (slug := version["slug"].text())]
    archived = [
        replace(_inside(page_set, slug), version=slug, latest=False) for page_set in page_sets for slug in slugs
    ]
    current = plugin["current"]["label"].text() or "latest"
    return [replace(page_set, version=current if slugs else None) for page_set in page_sets] + archived


def _inside(page_set: PageSet, name: str) -> PageSet:
    return replace(page_set, folder=join(page_set.folder, name), prefix=as_prefix(page_set.prefix, name))
