"""Finds the file that a shortcode means: its own template, a page that it refers to, or a file that it includes."""

import posixpath

from mdkc_action.readers.files import Files, join, within
from mdkc_action.sites.model import Page

_ENDINGS = ("", ".md", "/_index.md", "/index.md")


def find_file(page: Page, kind: str, name: str, files: Files) -> str | None:
    root = page.site.root
    if kind == "shortcode":
        owners = ["", *(f"themes/{theme}" for theme in page.site.options.get("themes", ()))]
        folders = [join(owner, "layouts", folder) for owner in owners for folder in ("_shortcodes", "shortcodes")]
        return files.first(join(root, folder, name + ending) for folder in folders for ending in (".html", ".md"))
    content = [page.page_set.folder, page.site.docs_dir]
    if kind == "include":
        folders_in_order = [posixpath.dirname(page.path), *content, root, join(root, "assets")]
        return next(filter(None, (_first(page, one, folders_in_order, files) for one in name.split("|"))), None)
    near = (
        [] if name.startswith("/") else [posixpath.dirname(page.path), posixpath.dirname(posixpath.dirname(page.path))]
    )
    return _first(page, name, [*near[:1], *content, *near[1:]], files) or _only_one_named(page, name, files)


def _first(page: Page, name: str, folders: list[str], files: Files) -> str | None:
    """A translation that is told by its file's name comes before the original."""
    paths = [join(folder, name.strip("/") + ending) for folder in folders for ending in _ENDINGS]
    suffixes = dict.fromkeys([page.page_set.suffix, ""])
    return files.first(suffix.join(posixpath.splitext(path)) for path in paths for suffix in suffixes)


def _only_one_named(page: Page, name: str, files: Files) -> str | None:
    """A bare name refers to the one page that has it, wherever that is."""
    stem = name.removesuffix(".md")
    found = [path for path in files.pages_called(stem) if within(path, page.page_set.folder) is not None]
    return found[0] if len(found) == 1 else None
