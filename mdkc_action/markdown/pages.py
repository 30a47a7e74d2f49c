"""Which Markdown files are pages of their own. Asked of every path on every run, so it imports no parser."""

from mdkc_action.settings import Settings


def is_page(path: str, settings: Settings) -> bool:
    """False for a partial, which readers see only inside the pages that include it."""
    name = path.rpartition("/")[2]
    return not (name.startswith("_") and name.lower().endswith(".mdx"))
