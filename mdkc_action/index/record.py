"""The record: one line of the index. Records are plain dictionaries, in this key order."""

from hashlib import sha256
from typing import Any, Final, Literal, NotRequired

from typing_extensions import TypedDict, get_original_bases

FORMAT: Final = 3
CHUNKER = 4  # raise it whenever the same document and settings would give other records
STRUCTURE = "structure"

_ADDED_IN_FORMAT_3: dict[str, Any] = {"built": False, "withheld": 0, "gap": None, "cut": None}
_ADDED_IN_FORMAT_2: dict[str, Any] = {
    "need": None,
    "site": None,
    "language": None,
    "version": None,
    "latest": True,
    "title_borrowed": False,
    "too_short": False,
    "uses": {},
}
LACKING_IN_FORMAT = {1: _ADDED_IN_FORMAT_2 | _ADDED_IN_FORMAT_3, 2: _ADDED_IN_FORMAT_3}
"""What a record of an older format is read as having. It keeps its `format` until its document is next built."""

EntityType = Literal["PERSON", "ORG", "LOC", "TECH", "CONCEPT", "EVENT", "METRIC"]


class Entity(TypedDict):
    name: str
    type: EntityType


class Include(TypedDict):
    path: str
    blob: str | None
    """Null when the file is missing or untracked."""
    whole: NotRequired[bool]
    """True for a Markdown file whose whole text is in the page. Absent for any other."""


class Enrichment(TypedDict):
    """What is known about a chunk beyond its text."""

    title: str
    summary: str
    keywords: list[str]
    entities: list[Entity]
    questions: list[str]
    """What people who need this chunk would ask, in their own words."""
    need: int | None
    """From 0 to 9: how often people who ask for help would be sent here. Null where no model has said."""
    key: str
    """The chunk's subtopic, in lower case; empty when it has none."""
    related_keys: list[str]
    """Other keys of the same document."""
    enriched_by: str
    """The model's name, or "structure" when the fields come from the chunk itself."""
    enrichment_key: str
    """Hash of the section path and the wording, by which enrichment is reused."""
    enrichment_error: str | None
    """Why the model could not enrich this chunk. It is not asked again until the wording changes."""
    context: str | None
    """Where the chunk stands in its document; null unless `contextual` is on."""
    merge_key: str | None
    """The key after consolidation; null unless `consolidate_keys` is on."""
    too_short: bool
    """Whether the chunk is under `min_chars`, so that it gets no call."""


class Lines(TypedDict):
    start_line: int
    """Counted from 1."""
    end_line: int
    """Inclusive."""


class Cut(TypedDict):
    """How a chunk differs from its stretch of the page, since it must read alone."""

    gap: str
    """What stands between the chunk before it and this one."""
    head: str
    """What was put in front: the header of a cut table, or the fence that reopens cut code."""
    tail: str
    """The fence that was put after cut code."""
    definitions: list[str]
    """The link definitions that were put at the end, after a blank line."""
    margin: str
    """The indentation that was taken off its first lines, those of `head` included."""
    margin_lines: int
    """How many lines that was."""


PLAIN_GAP: Final = "\n\n"
PLAIN_CUT: Final = Cut(gap=PLAIN_GAP, head="", tail="", definitions=[], margin="", margin_lines=0)


class Part(Enrichment, Lines):
    """One of the chunks in a merged record. Its record's text has a blank line between each two."""

    place: NotRequired[int]
    """Its order among the document's chunks before they were merged, from 0."""
    line_count: NotRequired[int]
    """How many lines of the record's text it has."""
    cut: NotRequired[Cut | None]


class _Identity(TypedDict):
    format: Literal[1, 2, 3]
    chunk_id: str
    """32 hex digits of SHA-256 over path, section path and ordinal in the section. It survives edits."""
    content_hash: str
    """32 hex digits of SHA-256 over `embed_text`. Embed again only when it changes."""
    path: str
    """The document's path in the repository, or under the folder of a built site."""


class _Content(TypedDict):
    section_path: list[str]
    """Plain-text headings, the document's title first."""
    section_title: str
    """`section_path` joined by " > "."""
    title_borrowed: bool
    """Whether `section_path` starts with a title from the site's navigation or the file's name."""
    anchor: str | None
    """The heading's fragment, without "#"."""
    url: str | None
    """The deep link; null where the page's address is not known."""
    site: str | None
    """The site's name; null outside any."""
    language: str | None
    """A BCP 47 tag; null if nothing says."""
    version: str | None
    """The version of the docs; null where they have none."""
    latest: bool
    """False only for a version that the site does not serve by default."""
    content_types: list[str]
    """Sorted block types."""
    text: str
    """The Markdown that a reader sees: values filled in, includes in place, links absolute, no layout markup."""
    embed_text: str
    """What to embed or index: the section path and generated fields, then `text`."""
    token_estimate: int
    """The rough size of `embed_text`."""


class Record(_Identity, Lines, _Content, Enrichment):
    """One chunk of one document."""

    metadata: dict[str, Any]
    """The front matter keys named in `metadata_keys`."""
    position_index: int
    """Order within the document, from 0."""
    previous_chunk_id: str | None
    next_chunk_id: str | None
    cut: Cut | None
    """Null if the chunk is as the page has it, after a blank line. In a merged record, each part has its own."""
    parts: list[Part] | None
    """Null unless this record merges several chunks."""
    built: bool
    """Whether the document is a page of the built site, and not a source file."""
    source_blob: str
    """The document's git blob id. For a built page it is that of its content as Markdown."""
    includes: list[Include]
    """Each file that the document includes. A list of over 20 is on the first record alone."""
    uses: dict[str, str | None]
    """What the document's links and templates asked of its site, with each answer or its hash. First record only."""
    withheld: int
    """How many of the document's passages are left out because they are in doubt. First record only."""
    gap: str | None
    """Why the page shows more than its source can give, such as `docstrings`. First record only."""
    chunker: int
    """Raised whenever chunk output changes."""
    fingerprint: str
    """Hash of the settings that shape records, and of what the page's site says about it."""


def content_hash_of(text: str) -> str:
    """A record's `content_hash`, and the name under which any text's vector is cached."""
    return sha256(text.encode()).hexdigest()[:32]


def enrichments(record: Record) -> list[Enrichment]:
    """The enrichment of each chunk in a record: one, unless it is merged."""
    return list(record["parts"]) if record["parts"] else [record]


def own_section_path(record: Record) -> list[str]:
    """The section path as the page itself gives it, which is all that the model was shown."""
    return record["section_path"][1:] if record["title_borrowed"] else record["section_path"]


def is_paid(enrichment: Enrichment) -> bool:
    """Whether a call was spent on it, a refusal included."""
    return enrichment["enriched_by"] != STRUCTURE or enrichment["enrichment_error"] is not None


def wants_calls(enrichment: Enrichment) -> bool:
    """Whether a model is asked about it. A short chunk is only if it already has a reply."""
    return is_paid(enrichment) or not enrichment.get("too_short")  # the parts of a format 1 record lack the key


def record_schema() -> dict[str, Any]:
    schema = _described(Record)
    for base in get_original_bases(Record):  # pydantic finds only the docstrings in a class's own body
        schema["properties"] |= _described(base)["properties"]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _described(shape: Any) -> dict[str, Any]:
    from pydantic import TypeAdapter, with_config

    return TypeAdapter(with_config({"use_attribute_docstrings": True})(shape)).json_schema()
