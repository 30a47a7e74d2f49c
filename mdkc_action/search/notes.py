"""What a search says beside its results. Each sentence reads the same in a terminal, a program and an assistant."""

from collections.abc import Collection, Iterable, Iterator

from mdkc_action.messages import count
from mdkc_action.search.filing import document_of
from mdkc_action.search.scope import ALL, SearchScope, choices
from mdkc_action.search.spelling import Spelling

_MOST_NAMED = 8  # words
_LONGEST_QUOTED = 80  # characters


def on_words(spelling: Spelling, missing_phrases: Iterable[str]) -> Iterator[str]:
    for word, better in spelling.corrections.items():
        yield f"No page has {_quoted(word)}, so the search was for {_quoted(better)}."
    named = [
        f"{_quoted(word)} (the nearest word is {_quoted(nearest)})" if nearest else _quoted(word)
        for word, nearest in list(spelling.absent.items())[:_MOST_NAMED]
    ]
    if absent := [*named, *map(_quoted, missing_phrases)]:
        yield f"No page has {' or '.join(absent)}."


def on_doubt(has_results: bool, scope: SearchScope) -> str:
    said = "So the results may be about something else." if has_results else "Nothing was found."
    return said + _wider_search(scope)


def on_exact_matches(rows: Collection[int], is_complete: bool, scope: SearchScope) -> Iterator[str]:
    if not rows:
        yield f"No line matches.{_wider_search(scope)}"
    elif not is_complete:
        pages = count(len(set(map(document_of, rows))), "page")
        yield f"In all there are matches in {count(len(rows), 'passage')} on {pages}. Raise k to see more."


def on_translations(scope: SearchScope) -> Iterator[str]:
    searched = [edition for edition in scope.editions if edition.version]
    translated = [edition for edition in scope.left_out if edition.language == scope.language and edition.version]
    if translated and all(edition.language != scope.language for edition in searched):
        version = choices(translated, "version")[0]
        yield f"The latest version has no pages in {scope.language}. For those, search version {version}."


def on_stale_index(documents: int) -> str:
    return f"The index is behind the documents: {count(documents, 'page')} changed. Run mdkc-index."


def _quoted(text: str) -> str:
    line = " ".join(text.split())
    return f'"{line}"' if len(line) <= _LONGEST_QUOTED else f'"{line[:_LONGEST_QUOTED]}…"'


def _wider_search(scope: SearchScope) -> str:
    lifted = [
        facet
        for facet in ("version", "language")
        if set(choices(scope.left_out, facet)) - set(choices(scope.editions, facet))
    ]
    return f" To search more, set the {' or the '.join(lifted)} to {ALL}." if lifted else ""
