"""What the search store keeps of one document. Making it takes no database, so that other cores can do it."""

import re
from typing import NamedTuple

import orjson

from mdkc_action.index.record import Record
from mdkc_action.search.names import is_bare_signature, section_names
from mdkc_action.search.pages import PageTraits, traits_of
from mdkc_action.search.stems import base_language, stemming_for
from mdkc_action.search.words import WORD, indexable, plain_words

COLUMNS = ("title", "headings", "about", "generated", "requests", "body")

_ABOUT_KEYS = ("description", "keywords", "tags")


class Card(NamedTuple):
    """Each list has one item for each chunk."""

    page: PageTraits
    chunks: list[tuple[str, str, str, str | None, int | None, bool]]
    """Its id, content hash, heading, anchor and need, and whether it is a bare signature."""
    records: list[bytes]
    names: list[dict[str, int]]
    """The names of its sections, and how closely each fits."""
    words: list[list[str]]
    """The stemmed text of each of `COLUMNS`."""
    spellings: set[str]


def make_card(path: str, records: list[Record]) -> Card:
    stemming = stemming_for(base_language(records[0]["language"]))
    texts = [list(map(indexable, _columns(record))) for record in records]
    return Card(
        traits_of(path, records),
        list(map(_chunk_facts, records)),
        [orjson.dumps(record) for record in records],
        list(map(section_names, records, [None, *records])),
        [list(map(stemming.stem, columns)) for columns in texts],
        spellings_in(" ".join(text for columns in texts for text in columns)),
    )


def spellings_in(text: str) -> set[str]:
    """Most pieces between spaces come again and again, so each is looked into once."""
    return set(WORD.findall(" ".join(set(text.split())).lower().replace("_", " ")))


def help_requests(record: Record) -> str:
    """The questions of a reply that has no `need` are about the chunk's facts, and count as any generated field."""
    return "" if record["need"] is None else "\n".join(record["questions"])


def _chunk_facts(record: Record) -> tuple[str, str, str, str | None, int | None, bool]:
    names = record["chunk_id"], record["content_hash"], "".join(record["section_path"][-1:]), record["anchor"]
    return *names, record["need"], is_bare_signature(record)


def _columns(record: Record) -> list[str]:
    """`embed_text`, taken apart so that its parts can be weighted, and what the page's author says of the page."""
    generated = record["embed_text"].removesuffix(record["text"]).removeprefix(record["section_title"])
    sections, requests = record["section_path"], help_requests(record)
    title, headings = "".join(sections[:1]), "\n".join(sections[1:])
    return [title, headings, _about(record), generated.replace(requests, ""), requests, record["text"]]


def _about(record: Record) -> str:
    """Only a page's first chunk has this, or one page would fill the results."""
    if record["position_index"]:
        return ""
    values = (record["metadata"].get(key) for key in _ABOUT_KEYS)
    said = [item for value in values for item in (value if isinstance(value, list) else [value])]
    headings = plain_words(record["section_title"])
    in_path = [
        word for word in re.split(r"[\W_]+", record["path"].rpartition(".")[0]) if plain_words(word) not in headings
    ]
    return "\n".join([" ".join(in_path), *(str(item) for item in said if isinstance(item, str | int))])
