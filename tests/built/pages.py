"""A built page for a test, and what becomes of it."""

from mdkc_action.built.chunks import split_page
from mdkc_action.built.page import read_page
from mdkc_action.built.selectors import Selectors
from mdkc_action.chunking.chunk import Sizes
from mdkc_action.sites.placement import Placement

URL = "https://kiln.example/guide/pots.html"
PROSE = "Keep the pots out of the wind, and turn them every day so that they dry evenly and do not crack."


def whole_page(body, head=""):
    return f'<!doctype html><html lang="en"><head><title>Pots - Kiln</title>{head}</head><body>{body}</body></html>'


def read(html, path="guide/pots.html", url=URL, **selectors):
    return read_page(path, html if isinstance(html, bytes) else html.encode(), url, Selectors(**selectors))


def split(html, **options):
    return split_page(read(html, **options), Placement(None, url=URL), Sizes(100, 1500, 6000))


def chunks_of(content):
    return split(whole_page(f"<main>{content}</main>")).chunks


def text_of_page(html, **options):
    return "\n\n".join(chunk.text for chunk in split(html, **options).chunks)


def text_of(content):
    return text_of_page(whole_page(f"<main>{content}</main>"))
