"""Every setting, with its default, its bounds, its help and whether it shapes records."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import orjson

from mdkc_action.sites.settings import NO_RECOGNITION, SiteSettings

SUGGESTED_MODEL = "gpt-6-luna"  # a test keeps the manual and the examples in step with this
_LARGEST = 1_000_000_000


def _setting(default: Any, help: str, least: int | None = None, shapes: bool = False) -> Any:
    """A change to a setting that `shapes` records rebuilds every document. pydantic enforces `ge` and `le`."""
    bounds = {} if least is None else {"ge": least, "le": _LARGEST}
    return field(default=default, metadata={"help": help, "shapes": shapes, **bounds})


@dataclass(frozen=True)
class Settings:
    """A plain dataclass that pydantic checks in `checks.py`, so that holding settings costs no import."""

    __pydantic_config__ = {"extra": "forbid", "str_strip_whitespace": True, "allow_inf_nan": False}  # noqa: RUF012

    include: tuple[str, ...] = _setting((), "Gitignore patterns that a document must match")
    exclude: tuple[str, ...] = _setting((), "Gitignore patterns that it must not match")
    index: str = _setting(".mdkc/chunks", "A folder with one file for each document, or one `.jsonl` file")
    built: str | None = _setting(None, "The folder that the site's build wrote, to index in place of the source")
    keep_selector: str | None = _setting(None, "A CSS selector for a built page's content")
    drop_selectors: tuple[str, ...] = _setting((), "CSS selectors for what to leave out of a built page")

    min_chars: int = _setting(100, "A shorter chunk gets no call", 0, shapes=True)
    max_chars: int = _setting(1500, "Blocks are packed up to this", 50, shapes=True)
    max_block_chars: int = _setting(6000, "A longer block is cut", 50, shapes=True)
    metadata_keys: tuple[str, ...] = _setting(
        ("title", "description", "tags", "keywords", "search"), "Front matter that goes to `metadata`", shapes=True
    )

    # These reach a record through what its site says about its page, so a change rebuilds only the pages it bears on.
    site: str | None = _setting(None, "The main site's generator, or `none` to recognise no site")
    site_url: str | None = _setting(None, "Where the main site is published")
    docs_dir: str | None = _setting(None, "The folder of its pages")
    url_template: str | None = _setting(None, "Links for a site with routes of its own")
    sites: tuple[SiteSettings, ...] = _setting((), "Tables that describe other sites, or folders of a site")
    variables: Mapping[str, Any] | None = _setting(None, "Values for templates that only the site's build knows")
    skip_when: Mapping[str, Any] | None = _setting(None, "Front matter that hides a page")

    # The model and its endpoint must never shape records, or changing them would pay for everything again.
    model: str | None = _setting(None, "The model that enriches chunks. With none, nothing leaves the machine")
    base_url: str | None = _setting(None, "Any OpenAI-compatible endpoint")
    concurrency: int = _setting(8, "Calls at once", 1)
    max_calls: int | None = _setting(None, "Calls in one run. The rest stays pending", 0)
    max_seconds: float | None = _setting(None, "Time for calls in one run", 0)
    hook_seconds: float = _setting(15.0, "Time for calls in the hook", 0)
    request_seconds: float = _setting(300.0, "How long to wait for one reply", 1)
    reasoning_effort: str = _setting("none", "How much the model may think first. `auto` leaves that to the server")
    request_options: Mapping[str, Any] | None = _setting(None, "More fields for each request, such as `service_tier`")
    input_price: float | None = _setting(None, "Dollars for a million tokens sent, to report cost", 0)
    output_price: float | None = _setting(None, "Dollars for a million tokens received", 0)
    rolling_keys: bool = _setting(True, "Show the model the document's earlier keys")
    merge_keys: bool = _setting(False, "Merge a document's chunks that share a key", shapes=True)
    max_merged_chars: int = _setting(3000, "The size that merging stops at", 50, shapes=True)
    contextual: bool = _setting(False, "One more call a chunk, to place it in its document", shapes=True)
    consolidate_keys: bool = _setting(False, "One more call a document, to unify keys before merging", shapes=True)

    path_weights: Mapping[str, float] | None = _setting(None, "Gitignore patterns, each with a factor for its scores")
    embedding_model: str = _setting("Xenova/all-MiniLM-L6-v2", "The model for hybrid search and `sync`")
    embedding_base_url: str | None = _setting(None, "Embed at this OpenAI-compatible endpoint, not on this machine")
    embedding_query_prefix: str = _setting("", "What the model wants before each query")
    embedding_document_prefix: str = _setting("", "What the model wants before each text")
    rerank_model: str = _setting("cross-encoder/ms-marco-MiniLM-L6-v2", "The model for `--rerank`")
    rerank_base_url: str | None = _setting(None, "Rerank at this endpoint, not on this machine")
    rerank_depth: int = _setting(12, "How many results the reranker reads", 2)

    # Not a setting: the names whose values came from a settings file, which anyone with a pull request can edit.
    from_file: tuple[str, ...] = ()

    def main_site(self) -> SiteSettings:
        generator = None if self.site == NO_RECOGNITION else self.site
        return SiteSettings(generator, self.site_url, self.docs_dir, self.url_template)

    def fingerprint(self) -> str:
        """Hash of the shaping settings that differ from their defaults, so that a new setting stales nothing."""
        return self._fingerprint

    @cached_property
    def _fingerprint(self) -> str:
        chosen = {name: value for name in SHAPING if (value := getattr(self, name)) != getattr(Settings, name)}
        return hashlib.sha256(orjson.dumps(chosen)).hexdigest()[:12]


def settings_from_json(values: dict[str, Any]) -> Settings:
    """Restore settings that were checked and then cached."""
    restored: dict[str, Any] = {key: tuple(item) if isinstance(item, list) else item for key, item in values.items()}
    restored["sites"] = tuple(SiteSettings(**table) for table in values["sites"])
    return Settings(**restored)


ENDPOINTS = ("base_url", "embedding_base_url", "rerank_base_url")
HELP: dict[str, str] = {setting.name: setting.metadata["help"] for setting in fields(Settings) if setting.metadata}
SHAPING = [setting.name for setting in fields(Settings) if setting.metadata.get("shapes")]
