"""The `search` command."""

import sys
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated

import typer

from mdkc_action.cli.options import EditionOptions, Location, SearchOptions
from mdkc_action.cli.output import progress_bar, say, say_json, warn
from mdkc_action.errors import MdkcError
from mdkc_action.messages import printable

if TYPE_CHECKING:
    from mdkc_action.search.hit import Hit


def search_command(
    location: Location,
    options: SearchOptions,
    edition: EditionOptions,
    query: Annotated[list[str], typer.Argument(help="Words, an error, or a '\"quoted phrase\"'.")],
    k: Annotated[int, typer.Option("-k", min=1, max=1_000_000, metavar="N", help="How many results.")] = 10,
    path: Annotated[list[str] | None, typer.Option(metavar="GLOB", help="Search only these documents.")] = None,
    regex: Annotated[bool, typer.Option("--regex", help="Give the lines that the query matches as a pattern.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON array of records with scores.")] = False,
) -> None:
    """Search the index."""
    from mdkc_action.search.searcher import Searcher

    if not (text := " ".join(query)).strip():
        raise MdkcError("The query is empty. Give some words to search for.")
    method = options.method()
    workspace = location.open_to_read(**options.flags())
    with progress_bar() as progress, Searcher(workspace, method, progress, all_cores=True) as searcher:
        hits = searcher.search(text, k, path or (), regex=regex, **vars(edition))
    if as_json:
        say_json([hit.as_json() for hit in hits])
    else:
        _print(hits)
    for note in hits.notes:
        warn(note)


def _print(hits: list["Hit"]) -> None:
    rank = 0
    for hit in hits:
        record = hit.record
        rank += hit.via is None
        label = "+" if hit.via else f"{rank}."
        say(f"{label:<3} {record['path']}:{record['start_line']}  {record['section_title']}".rstrip())
        if record["url"]:
            say(f"    {record['url']}")
        for line in hit.lines:
            say(f"    | {line}")
        if not hit.lines:
            _print_snippet(hit)
        if hit.copies:
            say(f"    Also in: {', '.join(hit.also_in())}")
        say()


def _print_snippet(hit: "Hit") -> None:
    edges = [0, *(edge for highlight in hit.highlights for edge in highlight), len(hit.snippet)]
    pieces = [hit.snippet[start:end] for start, end in pairwise(edges)]
    if sys.stdout.isatty():  # our own escape codes must get through; the document's must not
        styled = (
            typer.style(printable(piece), bold=True) if n % 2 else printable(piece) for n, piece in enumerate(pieces)
        )
        typer.echo(f"    {''.join(styled)}".encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))
    else:
        say("    " + "".join(f"«{piece}»" if n % 2 else piece for n, piece in enumerate(pieces)))
