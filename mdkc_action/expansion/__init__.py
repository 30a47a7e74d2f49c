"""Includes: `syntaxes.py` finds their directives, and `expansion.py` puts the included text in place."""
