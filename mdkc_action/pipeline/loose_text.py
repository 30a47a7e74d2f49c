"""Records for a text that is in no repository."""

from dataclasses import replace

from mdkc_action.config.settings import Settings
from mdkc_action.index.record import Record
from mdkc_action.pipeline.document import build_document, parse_source
from mdkc_action.pipeline.sites import find_sites
from mdkc_action.repo.source import TextSource


def records_of_text(text: str, path: str, settings: Settings) -> list[Record]:
    """No model is asked, and no file is read, whatever the text includes."""
    source = TextSource(path, text.encode(errors="surrogatepass"))
    sites = replace(find_sites(source, settings), include=["*"])
    return build_document(parse_source(path, source, settings, sites), settings)
