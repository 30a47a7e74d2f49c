"""`sync`."""

from typing import Annotated

import typer

from mdkc_action.cli.output import progress_bar, say, say_json
from mdkc_action.cli.place import Directory, Index, workspace_for
from mdkc_action.cli.search import EmbeddingModel, EmbeddingUrl

_URL = "postgresql://USER@HOST/DATABASE, http://HOST:6333 for a Qdrant server, or qdrant:FOLDER."


def sync_command(
    context: typer.Context,
    url: Annotated[str, typer.Argument(help=_URL)],
    namespace: Annotated[str, typer.Option(metavar="NAME", help="This repository's share of the store.")],
    collection: Annotated[str, typer.Option(metavar="NAME", help="The collection or table.")] = "mdkc_chunks",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count the changes; write and embed nothing.")] = False,
    allow_mass_delete: Annotated[
        bool, typer.Option("--allow-mass-delete", help="Go on even if over half of the rows would go.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the counts as one JSON object.")] = False,
    embedding_model: EmbeddingModel = None,
    embedding_base_url: EmbeddingUrl = None,
    index: Index = None,
    directory: Directory = None,
) -> None:
    """Make a Qdrant or pgvector store equal to the index."""
    from contextlib import closing

    from mdkc_action.index.reader import list_documents
    from mdkc_action.search.vectors import Embeddings
    from mdkc_action.sinks.address import open_sink, parse_address
    from mdkc_action.sinks.sink import Place
    from mdkc_action.sinks.sync import sync

    address = parse_address(url)
    workspace = workspace_for(
        context, directory, index, embedding_model=embedding_model, embedding_base_url=embedding_base_url
    )
    store = workspace.store()
    list_documents(store)  # with no index, say so before a store is made
    embeddings = Embeddings(workspace.settings, workspace.root, workspace.state_dir)
    place = Place(collection, namespace, embeddings.name)
    with progress_bar() as progress, closing(embeddings.database), open_sink(address, place, dry_run) as sink:
        synced = sync(store, sink, embeddings, dry_run, allow_mass_delete, progress)
    if as_json:
        say_json(vars(synced))
    else:
        say(synced.summary())
