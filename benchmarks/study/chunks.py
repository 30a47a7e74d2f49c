"""Controls for how chunks are cut, labelled and merged."""

import random
from functools import partial
from statistics import median_low

from mdkc_action.chunking.merge import EnrichedChunk, combined
from mdkc_action.config.settings import Settings
from mdkc_action.evaluation.arms import cut_with
from mdkc_action.evaluation.controls import token_windows
from mdkc_action.evaluation.metrics import cut
from mdkc_action.index.record import STRUCTURE
from mdkc_action.markdown.links import without_targets

GAP = "\n\n"


def median_windows(documents):
    size = median_low(cut(chunk.text, 1)[1] for document in documents for chunk in document.parsed.page.chunks)
    split = partial(token_windows, size=size, overlap=0)
    return [record for document in documents for record in cut_with(split, document, Settings())]


def with_prefix(record, prefix):
    return record | {"embed_text": f"{prefix}{GAP}{record['text']}" if prefix else record["text"]}


def placebo_paths(records):
    """Give each chunk the section path of a chunk in another document."""
    chance = random.Random(0)
    donors = chance.sample(records, len(records))
    for own in range(len(records)):
        path = records[own]["path"]
        if donors[own]["path"] == path:
            others = [
                other for other in range(len(records)) if path not in (records[other]["path"], donors[other]["path"])
            ]
            if others:
                other = chance.choice(others)
                donors[own], donors[other] = donors[other], donors[own]
    return [with_prefix(record, donor["section_title"]) for record, donor in zip(records, donors, strict=True)]


def merge_neighbours(chunks, merges, max_chars, choose):
    """Merge two neighbours so many times, or until no pair fits.

    `choose` takes the pairs of texts that may merge, and gives the number of one.
    """
    groups = [[one] for one in chunks]
    for _ in range(merges):
        texts = [_text_of(group) for group in groups]
        sizes = [len(without_targets(text)) for text in texts]  # as key merging counts them
        fitting = [left for left in range(len(groups) - 1) if sizes[left] + len(GAP) + sizes[left + 1] <= max_chars]
        if not fitting:
            break
        left = fitting[choose([(texts[left], texts[left + 1]) for left in fitting])]
        groups[left] += groups.pop(left + 1)
    return [_merged(group) if len(group) > 1 else group[0] for group in groups]


def _text_of(group):
    return GAP.join(one.chunk.text for one in group)


def _merged(group):
    # A chunk that was too short for a call has no generated fields, and must not hide those of its neighbour.
    generated = [one.enrichment for one in group if one.enrichment["enriched_by"] != STRUCTURE]
    return EnrichedChunk(group[0].chunk._replace(text=_text_of(group)), combined(generated or [group[0].enrichment]))
