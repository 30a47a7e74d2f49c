"""`mcp`."""

import typer

from mdkc_action.cli.place import Directory, Index
from mdkc_action.cli.search import (
    EmbeddingModel,
    EmbeddingUrl,
    Fusion,
    Mode,
    Rerank,
    RerankModel,
    workspace_with_models,
)


def mcp_command(
    context: typer.Context,
    mode: Mode = "lexical",
    fusion: Fusion = "scores",
    rerank: Rerank = False,
    embedding_model: EmbeddingModel = None,
    embedding_base_url: EmbeddingUrl = None,
    rerank_model: RerankModel = None,
    index: Index = None,
    directory: Directory = None,
) -> None:
    """Serve the index to an MCP client, over stdio."""
    from mdkc_action.extras import require

    require("mcp", "The MCP server", "mcp")
    from mdkc_action.mcp_server import make_server
    from mdkc_action.search.options import Method
    from mdkc_action.search.searcher import Searcher

    workspace = workspace_with_models(context, directory, index, embedding_model, embedding_base_url, rerank_model)
    with Searcher(workspace, Method(mode, fusion, rerank)) as searcher:
        make_server(searcher).run("stdio")
