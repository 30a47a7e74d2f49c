"""Every arm, built from the controls beside this file and those of `eval`."""

import random
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from benchmarks.study import chunks, enrichment
from benchmarks.study.late import PooledTokens, load_token_reader
from benchmarks.study.retrieval import expand_by_section, in_two_stages
from mdkc_action.chunking.merge import restructure
from mdkc_action.evaluation.arms import build_arm
from mdkc_action.pipeline.records import assemble

_SEEDS = 5


class Arm(NamedTuple):
    build: Callable
    """Gives the records, from a `Builder`. An arm with several seeds is given the seed too."""
    needs: str | None = None
    """The option that it cannot run without."""
    seeds: int = 0
    reorder: Callable | None = None
    vectors: Callable = lambda builder: builder.vectors


class Builder:
    """It makes each set of chunks once, however many arms use it."""

    def __init__(self, workspace, documents, vectors, model=None, late_model=None):
        self.documents, self.vectors, self._workspace, self._model = documents, vectors, workspace, model
        self.of_eval, self._enrich = cache(self._of_eval), cache(self._enrich_documents)
        self.token_reader = cache(partial(load_token_reader, late_model))

    def _of_eval(self, arm):
        built = build_arm(arm, self._workspace, None)
        return [record for path, records in built if path in self.documents for record in records]

    def _enrich_documents(self, way, **options):
        pages = [document.parsed.page for document in self.documents.values()]
        return self._model.map(lambda page: way(self._model, page.chunks, **options), pages)

    def enriched(self, way=enrichment.in_one_call, merge=list, **options):
        records = []
        for document, own in zip(self.documents.values(), self._enrich(way, **options), strict=True):
            records += assemble(merge(own), document.parsed.provenance, document.parsed.page)
        return records

    def merged(self, choose=None):
        """Merge by key; or as many times as that would, the neighbours that `choose` picks."""
        max_chars = self._workspace.settings.max_merged_chars

        def merge(own):
            by_key = restructure(own, max_chars)
            return chunks.merge_neighbours(own, len(own) - len(by_key), max_chars, choose) if choose else by_key

        return self.enriched(merge=merge)


def _of_eval(arm):
    return lambda builder: builder.of_eval(arm)


def _context_alone(builder):
    return [chunks.with_prefix(record, record["context"]) for record in builder.enriched(enrichment.with_context)]


def _random_merges(builder, seed):
    chance = random.Random(seed)
    return builder.merged(lambda pairs: chance.randrange(len(pairs)))


def _similar_merges(builder):
    def most_alike(pairs):
        left, right = map(builder.vectors.of_texts, zip(*pairs, strict=True))
        return (left * right).sum(axis=1).argmax()

    return builder.merged(most_alike)


def _pooled(is_late):
    return Arm(
        _of_eval("no-prefix"), "late_model", vectors=lambda builder: PooledTokens(builder.token_reader(), is_late)
    )


ARMS = {
    **{arm: Arm(_of_eval(arm)) for arm in ("windows-512c", "windows-256t", "paragraphs", "no-prefix", "section-path")},
    "median-windows": Arm(lambda builder: chunks.median_windows(builder.documents.values())),
    "placebo": Arm(lambda builder: chunks.placebo_paths(builder.of_eval("section-path"))),
    "two-stage": Arm(_of_eval("section-path"), reorder=in_two_stages),
    "enriched": Arm(Builder.enriched, "model"),
    "no-rolling-keys": Arm(partial(Builder.enriched, rolling_keys=False), "model"),
    "per-field": Arm(partial(Builder.enriched, way=enrichment.in_a_call_for_each_field), "model"),
    "contextual": Arm(_context_alone, "model"),
    "keys-indexed": Arm(lambda builder: list(map(enrichment.with_keys_and_entities, builder.enriched())), "model"),
    "by-section": Arm(Builder.enriched, "model", reorder=expand_by_section),
    "merged": Arm(Builder.merged, "model"),
    "random-merges": Arm(_random_merges, "model", seeds=_SEEDS),
    "similar-merges": Arm(_similar_merges, "model"),
    "late-control": _pooled(is_late=False),
    "late": _pooled(is_late=True),
}


def variants_of(arm, builder):
    """Give the arm's records, once for each seed."""
    return [arm.build(builder, seed) for seed in range(arm.seeds)] or [arm.build(builder)]
