"""A cross-encoder, which reads the query and a chunk together."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from mdkc_action.errors import MdkcError
from mdkc_action.extras import require
from mdkc_action.search.local_model import first_line

Reranker = Callable[[str, list[str]], list[float]]


def load_reranker(name: str, root: Path) -> Reranker:
    """`name` is a folder or a Hugging Face repository. Code that comes with a model is never run."""
    require("rerank", "--rerank", "sentence_transformers")
    from sentence_transformers import CrossEncoder
    from transformers.utils import logging

    logging.disable_progress_bar()
    folder = root / Path(name).expanduser()
    source = str(folder) if folder.is_dir() else name
    model = None
    try:
        with suppress(OSError):  # what is on the disk is used without asking the network
            model = CrossEncoder(source, local_files_only=True, trust_remote_code=False)
        model = model or CrossEncoder(source, trust_remote_code=False)
    except Exception as error:  # the hub, transformers and torch share no narrower type
        raise MdkcError(
            f"rerank_model: cannot load {name} ({first_line(error)}). "
            "Check the name and the network, or name a folder that holds the model."
        ) from None
    batch = 1 if model.device.type == "cpu" else 32  # a CPU gains less from a batch than it loses to padding

    def rerank(query: str, texts: list[str]) -> list[float]:
        pairs = [(query, text) for text in texts]
        # Raw scores: a sigmoid would flatten the differences between the good candidates.
        scores = model.predict(pairs, batch_size=batch, activation_fn=lambda raw: raw, show_progress_bar=False)
        return [float(score) for score in scores]

    return rerank
