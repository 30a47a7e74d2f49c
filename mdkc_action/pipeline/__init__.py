"""The steps that `update.py` runs."""
