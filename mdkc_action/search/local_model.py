"""An ONNX embedding model on this machine, run by fastembed."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from mdkc_action.errors import MdkcError
from mdkc_action.extras import require
from mdkc_action.search.vectors import Model

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")  # the first that a model has
_TOKENIZER = ("tokenizer.json", "tokenizer_config.json")


def load_local_model(name: str, root: Path) -> Model:
    """`name` is on fastembed's list, or else a folder or Hugging Face repository with a mean-pooled ONNX model."""
    require("semantic", "A local embedding model", "fastembed")
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType
    from platformdirs import user_cache_path

    listed = {model["model"].lower() for model in TextEmbedding.list_supported_models()}
    cache = str(user_cache_path("mdkc-index", appauthor=False) / "models")
    try:
        if name.lower() in listed:
            model = TextEmbedding(name, cache)
        else:
            folder, weights = _find_files(name, root)
            if (alias := str(folder / weights)).lower() not in listed:
                TextEmbedding.add_custom_model(alias, PoolingType.MEAN, True, ModelSource(hf=name), 0, weights)
            model = TextEmbedding(alias, cache, specific_model_path=str(folder))
    except Exception as error:  # the hub, the tokenizer and onnxruntime share no narrower type
        raise MdkcError(
            f"embedding_model: cannot load {name} ({first_line(error)}). Check the name and the network; "
            "or name a folder that holds the model, or a server in embedding_base_url."
        ) from None

    def embed(texts: list[str]) -> list[Sequence[float]]:
        # One at a time: a quantized model scales by the whole batch, so a text's vector would depend on its company.
        return [vector.tolist() for vector in model.embed(texts, batch_size=1)]

    return embed


def first_line(error: Exception) -> str:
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
