"""Models on this machine: an ONNX embedder, and a cross-encoder that reads a query and a chunk together."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from mdkc_action.errors import MdkcError
from mdkc_action.extras import require
from mdkc_action.parallel import count_cores

EmbedTexts = Callable[[list[str]], list[Sequence[float]]]
Reranker = Callable[[str, list[str]], list[float]]

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")  # the first that a model has
# The limit in tokens that a model's card gives, where its tokenizer allows more. Reading further gains nothing.
_LONGEST_INPUT = {"Xenova/all-MiniLM-L6-v2": 256}
_TOKENIZER = ("tokenizer.json", "tokenizer_config.json")


def load_local_model(name: str, root: Path) -> EmbedTexts:
    """`name` is on fastembed's list, or else a folder or Hugging Face repository with a mean-pooled ONNX model."""
    require("semantic", "A local embedding model", "fastembed")
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType
    from platformdirs import user_cache_path

    listed = {model["model"].lower() for model in TextEmbedding.list_supported_models()}
    cache = str(user_cache_path("mdkc-index", appauthor=False) / "models")
    try:
        if name.lower() in listed:
            model = TextEmbedding(name, cache, threads=1)
        else:
            folder, weights = _find_files(name, root)
            if (alias := str(folder / weights)).lower() not in listed:
                TextEmbedding.add_custom_model(alias, PoolingType.MEAN, True, ModelSource(hf=name), 0, weights)
            model = TextEmbedding(alias, cache, threads=1, specific_model_path=str(folder))
    except Exception as error:  # the hub, the tokenizer and onnxruntime share no narrower type
        raise MdkcError(
            f"embedding_model: cannot load {name} ({_first_line(error)}). Check the name and the network; "
            "or name a folder that holds the model, or a server in embedding_base_url."
        ) from None

    if most := _LONGEST_INPUT.get(name):
        model.model.tokenizer.enable_truncation(most)  # type: ignore[attr-defined]

    def embed_one(text: str) -> Sequence[float]:
        # Never in a batch: a quantized model scales by the whole batch, so a vector would depend on its company.
        [vector] = model.embed([text])
        return list(vector.tolist())

    def embed(texts: list[str]) -> list[Sequence[float]]:
        with ThreadPoolExecutor(count_cores()) as threads:
            return list(threads.map(embed_one, texts))

    return embed


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200].rstrip(".") or type(error).__name__


def _find_files(name: str, root: Path) -> tuple[Path, str]:
    """What is on the disk is used without asking the network."""
    from huggingface_hub import hf_hub_download

    folder = root / Path(name).expanduser()
    for offline in (True, False):
        for weights in _WEIGHTS:
            if (folder / weights).is_file():
                return folder, weights
            with suppress(OSError):
                if not folder.is_dir():
                    files = [hf_hub_download(name, file, local_files_only=offline) for file in (weights, *_TOKENIZER)]
                    return Path(files[-1]).parent, weights
    raise FileNotFoundError(f"found no tokenizer with one of {', '.join(_WEIGHTS)}")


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
            f"rerank_model: cannot load {name} ({_first_line(error)}). "
            "Check the name and the network, or name a folder that holds the model."
        ) from None
    batch = 1 if model.device.type == "cpu" else 32  # a CPU gains less from a batch than it loses to padding

    def rerank(query: str, texts: list[str]) -> list[float]:
        pairs = [(query, text) for text in texts]
        # Raw scores: a sigmoid would flatten the differences between the good candidates.
        scores = model.predict(pairs, batch_size=batch, activation_fn=lambda raw: raw, show_progress_bar=False)
        return [float(score) for score in scores]

    return rerank
