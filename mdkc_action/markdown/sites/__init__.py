"""Site generators: how each is recognised, and how it names pages and headings."""

from collections.abc import Callable, Collection


def recognise_site(paths: Collection[str], read: Callable[[str], str | None]) -> dict[str, str]:
    """See `recognition.recognise_site`, whose patterns an ordinary run should not pay to compile."""
    from mdkc_action.markdown.sites import recognition

    return recognition.recognise_site(paths, read)
