"""Keep a docs repository's retrieval index up to date. The Python interface is `mdkc_action.api`."""

__version__ = "3.0.0"
