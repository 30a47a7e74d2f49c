"""Includes: `expansion.py` puts them in place, and one module per syntax finds them."""
