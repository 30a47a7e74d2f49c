"""Embeddings, cached by `content_hash`. Search, eval and sync all get theirs here."""

import hashlib
import math
from array import array
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from functools import cached_property, lru_cache
from pathlib import Path

import orjson

from mdkc_action.cache.database import Database
from mdkc_action.config.settings import Settings
from mdkc_action.errors import MdkcError
from mdkc_action.index.record import Record, content_hash_of
from mdkc_action.search.local_model import EmbedTexts, load_local_model
from mdkc_action.workspace import Workspace

Vector = bytes
"""32-bit floats, of length one, so that a dot product is a cosine."""

_REMOTE_BATCH = 32  # texts; several servers take no more in one request
_LOCAL_BATCH = 256  # the cores stand idle while a batch is written
_SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (content_hash TEXT PRIMARY KEY, vector BLOB)"


class Embeddings:
    def __init__(self, settings: Settings, root: Path, folder: Path) -> None:
        self._settings, self._root = settings, root
        prefix = settings.embedding_document_prefix
        self.name = f"{settings.embedding_model} (prefix {prefix})" if prefix else settings.embedding_model
        """Vectors that differ in this cannot be compared."""
        self.batch = _REMOTE_BATCH if settings.embedding_base_url else _LOCAL_BATCH
        self.embedded = 0
        """How many texts, queries aside, went to the model."""
        # Some servers answer to any model name, so the address is part of what a cached vector came from.
        source = hashlib.sha256(ascii((self.name, settings.embedding_base_url)).encode()).hexdigest()[:16]
        self._file = folder / f"vectors-{source}.sqlite"
        self._database = Database(self._file, _SCHEMA)
        self.of_query = lru_cache(maxsize=4096)(self._of_query)

    def close(self) -> None:
        self._database.close()

    def cached(self, hashes: Collection[str]) -> dict[str, Vector]:
        query = "SELECT content_hash, vector FROM vectors WHERE content_hash IN (SELECT value FROM json_each(?))"
        return dict(self._database.select(query, (orjson.dumps(list(hashes)).decode(),)))

    def keep(self, vectors: Mapping[str, Vector]) -> None:
        self._check_sizes(vectors.values())
        self._database.write("REPLACE INTO vectors VALUES (?, ?)", vectors.items())

    def of_records(self, records: Sequence[Record]) -> dict[str, Vector]:
        return self.of_texts({record["content_hash"]: record["embed_text"] for record in records})

    def of_texts(self, texts: Mapping[str, str]) -> dict[str, Vector]:
        """Both by hash. Each batch is kept as it arrives, so an interrupted run loses at most one."""
        vectors = self.cached(texts)
        missing = [content_hash for content_hash in texts if content_hash not in vectors]
        for start in range(0, len(missing), self.batch):
            batch = missing[start : start + self.batch]
            made = self._embed(self._settings.embedding_document_prefix, [texts[name] for name in batch])
            self.keep(new := dict(zip(batch, made, strict=True)))
            self.embedded += len(new)
            vectors |= new
        return vectors

    def _of_query(self, query: str) -> Vector:
        [vector] = self._embed(self._settings.embedding_query_prefix, [query])
        self._check_sizes([vector])
        return vector

    def _embed(self, prefix: str, texts: list[str]) -> list[Vector]:
        return [pack(numbers) for numbers in self._model([f"{prefix} {text}" if prefix else text for text in texts])]

    @cached_property
    def _model(self) -> EmbedTexts:
        if self._settings.embedding_base_url:
            from mdkc_action.search.remote_model import RemoteModel

            return RemoteModel(self._settings).embed
        return load_local_model(self._settings.embedding_model, self._root)

    def _check_sizes(self, vectors: Collection[Vector]) -> None:
        known = [size for (size,) in self._database.select("SELECT length(vector) FROM vectors LIMIT 1")]
        if len(sizes := sorted({size // 4 for size in (*known, *map(len, vectors))})) > 1:
            raise MdkcError(
                f"{self.name} has given vectors of {sizes[0]} and of {sizes[-1]} dimensions, so the name now stands "
                f"for another model. Name it as it is in embedding_model, or delete {self._file}."
            )


class Embedder:
    """It keeps its model loaded. Its vectors have length one, and its texts get the prefixes that the settings name."""

    def __init__(self, workspace: Workspace) -> None:
        self._embeddings = Embeddings(workspace.settings, workspace.root, workspace.state_dir)
        self.model = self._embeddings.name
        """What `sync` stores as `embedding_model`."""

    def embed_query(self, text: str) -> list[float]:
        with closing(self._embeddings):
            return unpack(self._embeddings.of_query(text))

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        hashes = list(map(content_hash_of, texts))
        with closing(self._embeddings):
            vectors = self._embeddings.of_texts(dict(zip(hashes, texts, strict=True)))
        return [unpack(vectors[name]) for name in hashes]


def pack(numbers: Sequence[float]) -> Vector:
    length = math.hypot(*numbers) or 1
    return array("f", [number / length for number in numbers]).tobytes()


def unpack(vector: Vector) -> list[float]:
    return array("f", vector).tolist()
