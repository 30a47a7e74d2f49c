"""Rank chunks by their meaning. Every vector is read, a page at a time, so the ranking is exact."""

from mdkc_action.extras import require
from mdkc_action.search.catalog import Catalog, Progress, Scope
from mdkc_action.search.vectors import BATCH, Embeddings


def dense_scores(
    catalog: Catalog, embeddings: Embeddings, query: str, scope: Scope, progress: Progress | None
) -> dict[int, float]:
    """The cosine of every chunk in scope, by row. Chunks that have no vector yet get one."""
    require("semantic", "--mode hybrid", "numpy")
    import numpy

    wanted = numpy.frombuffer(embeddings.of_query(query), numpy.float32)
    scores: dict[int, float] = {}
    total = catalog.size(scope) if progress else 0
    for page in catalog.hashes(scope):
        vectors = embeddings.cached(page.values())
        missing = [row for row, content_hash in page.items() if content_hash not in vectors]
        for start in range(0, len(missing), BATCH):
            if progress:
                progress("Embedding", len(scores) + len(page) - len(missing) + start, total)
            vectors |= embeddings.of_records(list(filter(None, map(catalog.record, missing[start : start + BATCH]))))
        found = {row: vectors[content_hash] for row, content_hash in page.items() if content_hash in vectors}
        matrix = numpy.frombuffer(b"".join(found.values()), numpy.float32).reshape(len(found), len(wanted))
        # Not `@`: BLAS rounds a row by its place in the matrix, and equal texts would no longer tie.
        scores.update(zip(found, numpy.einsum("ij,j->i", matrix, wanted).tolist(), strict=True))
    if progress:
        progress("Embedding", total, total)
    return scores
