"""Late chunking: a model reads a document in windows as long as it can take, and each chunk gets its tokens' mean."""

from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy

from benchmarks.study.chunks import GAP
from mdkc_action.extras import require


class Tokens(NamedTuple):
    ends: numpy.ndarray
    """Where each token ends in the text."""
    vectors: numpy.ndarray


def load_token_reader(name):
    """Give a function from a text to its `Tokens`. Code that comes with a model is never run."""
    require("rerank", "Late chunking", "sentence_transformers")
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).float()
    window = min(tokenizer.model_max_length, model.config.max_position_embeddings)

    @torch.inference_mode()
    def read(text):
        windows = tokenizer(
            text, max_length=window, truncation=True, return_overflowing_tokens=True, return_offsets_mapping=True
        )
        vectors = numpy.concatenate([model(torch.tensor([ids]))[0][0].numpy() for ids in windows["input_ids"]])
        ends = numpy.array([end for offsets in windows["offset_mapping"] for _, end in offsets])
        return Tokens(ends[ends > 0], vectors[ends > 0])  # the marks around each window are no part of the text

    return read


class PooledTokens:
    """Vectors for late chunking, and for its control, in which the same model reads each chunk alone."""

    def __init__(self, read, is_late):
        self._read, self._is_late = read, is_late
        self.of_query = cache(lambda query: self._read_together([query])[0])

    def of_records(self, records):
        runs = groupby(records, lambda record: record["path"] if self._is_late else record["chunk_id"])
        return numpy.concatenate([self._read_together([record["text"] for record in run]) for _, run in runs])

    def _read_together(self, texts):
        tokens = self._read(GAP.join(texts))
        starts = numpy.cumsum([len(text) + len(GAP) for text in texts[:-1]])
        parts = numpy.split(tokens.vectors, numpy.searchsorted(tokens.ends, starts, side="right"))
        sums = numpy.array([part.sum(axis=0) for part in parts])
        return sums / (numpy.linalg.norm(sums, axis=1, keepdims=True) + 1e-9)
