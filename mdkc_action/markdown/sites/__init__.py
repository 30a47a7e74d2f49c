"""Site generators: how each is recognised, and how it names pages and headings."""

from collections.abc import Callable, Collection


def recognise_site(paths: Collection[str], read: Callable[[str], str | None]) -> dict[str, str]:
    """The `site`, `site_url` and `docs_dir` settings that the repository's own files reveal."""
    return {"site": "mkdocs", "docs_dir": "docs"} if "mkdocs.yml" in paths else {}
