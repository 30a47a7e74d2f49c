"""The sites that were last recognised, so that an ordinary run parses no configuration."""

from collections.abc import Sequence

import orjson

from mdkc_action import __version__
from mdkc_action.cache.database import Database
from mdkc_action.index.record import CHUNKER
from mdkc_action.readers.files import Files
from mdkc_action.repo.source import Source
from mdkc_action.sites.exclusions import Exclusion
from mdkc_action.sites.recognition import Recognition
from mdkc_action.sites.registry import site_from_json


def load_recognition(database: Database, ignored: Sequence[str], source: Source, files: Files) -> Recognition | None:
    """Give what was kept, if every file that it read and every answer that it was given are still the same."""
    for (data,) in database.select("SELECT found FROM recognition WHERE inputs = ?", (_inputs(ignored),)):
        blobs, answers, sites, declined = orjson.loads(data)
        is_current = all(source.blob(path) == blob for path, blob in blobs.items())
        if is_current and all(files.answer(question) == answer for question, answer in answers):
            files.opened.update(blobs)
            return Recognition(list(map(site_from_json, sites)), [], [Exclusion(**one) for one in declined])
    return None


def save_recognition(
    database: Database, ignored: Sequence[str], source: Source, files: Files, found: Recognition
) -> None:
    blobs = {path: source.blob(path) for path in files.opened}
    data = orjson.dumps((blobs, list(files.answers.items()), found.sites, found.declined))
    database.write("REPLACE INTO recognition VALUES (0, ?, ?)", [(_inputs(ignored), data)])


def _inputs(ignored: Sequence[str]) -> str:
    return ascii((__version__, CHUNKER, ignored))
