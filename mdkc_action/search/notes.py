"""What a search says beside its results."""

from collections.abc import Iterator

from mdkc_action.messages import count
from mdkc_action.search.hit import Hit
from mdkc_action.search.scope import ALL, SearchScope, choices


def notes_on(hits: list[Hit], scope: SearchScope) -> Iterator[str]:
    for word, better in hits[0].corrections.items() if hits else ():
        yield f'No page has "{word}", so the search was for "{better}".'
    if not hits or not hits[0].relevant:
        cause = "the results share few of the query's words" if hits else "no chunk has any of these words"
        yield f"Nothing relevant was found: {cause}.{_wider_search(scope)}"
    searched = [edition for edition in scope.editions if edition.version]
    translated = [edition for edition in scope.left_out if edition.language == scope.language and edition.version]
    if translated and all(edition.language != scope.language for edition in searched):
        version = choices(translated, "version")[0]
        yield f"The latest version has no pages in {scope.language}. For those, search version {version}."


def behind_note(documents: int) -> str:
    return f"The index is behind the documents: {count(documents, 'page')} changed. Run mdkc-index."


def _wider_search(scope: SearchScope) -> str:
    lifted = [
        facet
        for facet in ("version", "language")
        if set(choices(scope.left_out, facet)) - set(choices(scope.editions, facet))
    ]
    return f" To search more, set the {' or the '.join(lifted)} to {ALL}." if lifted else ""
