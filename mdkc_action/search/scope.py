"""Which documents a search is about."""

from collections.abc import Sequence

from mdkc_action.errors import MdkcError
from mdkc_action.search.catalog import Catalog, Scope


def find_scope(catalog: Catalog, patterns: Sequence[str]) -> Scope:
    """Gitignore patterns. A document's own path means just that document, whatever characters it has."""
    if not patterns:
        return None
    from mdkc_action.repo.selection import matcher

    documents = catalog.documents()
    matches = matcher([pattern for pattern in patterns if pattern not in documents], "--path")
    if scope := [number for path, number in documents.items() if path in patterns or matches(path)]:
        return scope
    example = "".join(f", such as {path}" for path in list(documents)[:1])
    raise MdkcError(f"--path: no indexed document matches {', '.join(patterns)}. Paths start at the root{example}.")
