"""Short ways to split a page in a test."""

from dataclasses import replace

from mdkc_action.chunking.chunk import Sizes
from mdkc_action.chunking.split import split_document
from mdkc_action.config.settings import Settings
from mdkc_action.pipeline.sites import find_sites
from mdkc_action.repo.source import TextSource

WATER = "Water the seedlings early in the morning, keep the trays out of the wind, and turn them daily so they grow."
REPOT = "Move each plant to a larger pot once its roots reach the bottom, and press the compost down before watering."


def sites_for(path, settings):
    """The site that the settings declare, in a repository of one file, which is indexed wherever it is."""
    return replace(find_sites(TextSource(path, b""), settings), include=["*"])


def page(text, path="page.md", files=None, **settings):
    """`files` maps paths to texts, or is a function that reads them."""
    settings, read = Settings(**settings), files if callable(files) else (files or {}).get
    sizes = Sizes(settings.min_chars, settings.max_chars, settings.max_block_chars)
    return split_document(path, text, sites_for(path, settings), sizes, settings.metadata_keys, read)


def chunks(text, path="page.md", files=None, **settings):
    return page(text, path, files, **settings).chunks


def texts(*arguments, **settings):
    return [chunk.text for chunk in chunks(*arguments, **settings)]


def shown(*arguments, **settings):
    return "\n\n".join(texts(*arguments, **settings))


def paths(*arguments, **settings):
    return [chunk.section_path for chunk in chunks(*arguments, **settings)]


def parts(text, path="page.md"):
    """The prose and code of a page that is kept in one chunk."""
    (chunk,) = chunks(text, path, min_chars=10_000, max_chars=10_000, max_block_chars=10_000)
    return chunk.prose_and_code


def documents(folder):
    """Path to text, for all the Markdown under a folder."""
    found = sorted(path for path in folder.rglob("*") if path.suffix in (".md", ".mdx"))
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in found}
