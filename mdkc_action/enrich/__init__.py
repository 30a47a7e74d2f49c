"""Enrichment: one model call a chunk, never paid for twice."""
