"""`search`, and the options that `eval` and `mcp` share with it."""

import sys
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from mdkc_action.cli.output import progress_bar, say, say_json, warn
from mdkc_action.cli.place import Directory, Index, workspace_for
from mdkc_action.errors import MdkcError
from mdkc_action.printable import printable

if TYPE_CHECKING:
    from mdkc_action.search.hit import Hit
    from mdkc_action.workspace import Workspace

Mode = Annotated[Literal["lexical", "hybrid"], typer.Option(help="hybrid adds embeddings (extra: semantic).")]
Fusion = Annotated[Literal["scores", "ranks"], typer.Option(help="How hybrid mixes its two rankings.")]
Rerank = Annotated[bool, typer.Option("--rerank", help="Reorder the best with a cross-encoder (extra: rerank).")]
Expand = Annotated[Literal["adjacent", "related"] | None, typer.Option(help="Add chunks that go with each result.")]
EmbeddingModel = Annotated[str | None, typer.Option(metavar="NAME", help="Embed with this model.")]
EmbeddingUrl = Annotated[str | None, typer.Option(metavar="URL", help="Embed at this OpenAI-compatible endpoint.")]
RerankModel = Annotated[str | None, typer.Option(metavar="NAME", help="Rerank with this model.")]


def search_command(
    context: typer.Context,
    query: Annotated[list[str], typer.Argument(help="Plain text. Put -- before a query that starts with a dash.")],
    k: Annotated[int, typer.Option("-k", min=1, max=1_000_000, metavar="N", help="How many results.")] = 10,
    path: Annotated[list[str] | None, typer.Option(metavar="GLOB", help="Search only these documents.")] = None,
    mode: Mode = "lexical",
    fusion: Fusion = "scores",
    rerank: Rerank = False,
    expand: Expand = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON array of records with scores.")] = False,
    embedding_model: EmbeddingModel = None,
    embedding_base_url: EmbeddingUrl = None,
    rerank_model: RerankModel = None,
    index: Index = None,
    directory: Directory = None,
) -> None:
    """Search the index."""
    from mdkc_action.search.options import Method
    from mdkc_action.search.searcher import Searcher

    if not (text := " ".join(query).strip()):
        raise MdkcError("The query is empty. Give some words to search for.")
    method = Method(mode, fusion, rerank, expand)
    workspace = workspace_with_models(context, directory, index, embedding_model, embedding_base_url, rerank_model)
    with progress_bar() as progress, Searcher(workspace, method, progress) as searcher:
        hits = searcher.search(text, k, path or ())
    if as_json:
        say_json([hit.as_json() for hit in hits])
    elif hits:
        _print(hits)
    else:
        warn("No chunk has any of these words.")


def workspace_with_models(
    context: typer.Context,
    directory: Path | None,
    index: str | None,
    model: str | None,
    url: str | None,
    reranker: str | None,
) -> "Workspace":
    return workspace_for(
        context, directory, index, embedding_model=model, embedding_base_url=url, rerank_model=reranker
    )


def _print(hits: list["Hit"]) -> None:
    rank = 0
    for hit in hits:
        record = hit.record
        rank += hit.via is None
        label = "+" if hit.via else f"{rank}."
        say(f"{label:<3} {record['path']}:{record['start_line']}  {record['section_title']}".rstrip())
        if record["url"]:
            say(f"    {record['url']}")
        _print_snippet(hit)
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
