"""Blocks to chunks, and key merging. Pure functions that know nothing of git, files or models."""
