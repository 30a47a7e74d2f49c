"""Check the settings that a user gave. An error names the place where the value came from."""

import re
from difflib import get_close_matches
from typing import Any
from urllib.parse import urlsplit

import orjson
from pydantic import TypeAdapter, ValidationError

from mdkc_action.config.settings import ENDPOINTS, HELP, Settings
from mdkc_action.errors import SettingsError
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.registry import GENERATORS
from mdkc_action.sites.settings import SiteSettings

# These decide what is sent, to which model, and how often it answers. OpenRouter takes a list of `models`.
_OUR_FIELDS = ("messages", "prompt", "model", "models", "n", "stream")

Given = dict[str, tuple[Any, str]]
"""For each setting, its value and where it was given."""


def check_settings(from_file: Given, overrides: Given) -> Settings:
    given = from_file | overrides
    for name, (_, where) in given.items():
        if name == "api_key":
            raise SettingsError(f"{where}: a key does not belong in a file. Remove it, and set MDKC_API_KEY.")
        if name not in HELP:
            nearest = get_close_matches(name.lower(), HELP, n=1, cutoff=0.5)
            advice = f"Did you mean {nearest[0]}?" if nearest else f"The settings are {', '.join(HELP)}."
            raise SettingsError(f"{where}: unknown setting. {advice}")
    values = {name: value for name, (value, _) in given.items()}
    try:
        settings = TypeAdapter(Settings).validate_python(
            values | {"from_file": [name for name in from_file if name not in overrides]}
        )
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].replace("Input ", "").replace("a valid tuple", 'a list, such as ["docs/"]')
        cause = cause.replace("a valid dictionary", "a table").replace("a valid mapping", "a table")
        if first["loc"][0] == "sites":
            cause = _table_fault(first["loc"][1:], first["type"], cause)
        raise SettingsError(f"{given[str(first['loc'][0])][1]}: {cause}.") from None
    if fault := _first_fault(settings):
        names, cause = fault
        raise SettingsError(f"{next(given[name][1] for name in names if name in given)}: {cause}.")
    return settings


def _table_fault(place: tuple[int | str, ...], kind: str, cause: str) -> str:
    """Say what is wrong with a `[[sites]]` table, given its position and key."""
    if len(place) < 2:
        return "should be tables that each start with the line [[sites]]"
    if kind == "unexpected_keyword_argument":
        cause = f"unknown key. The keys are {', '.join(SiteSettings.__annotations__)}"
    return f"table {int(place[0]) + 1}: {place[1]}: {cause}"


def _first_fault(settings: Settings) -> tuple[list[str], str] | None:
    """Find what types and bounds cannot see. Returns the settings to blame, and why."""
    for name in ("include", "exclude", "index", "built", "docs_dir"):
        if re.search(r"[\0-\x1f]", "".join(getattr(settings, name) or "")):
            return [name], "holds a control character, as a backslash makes in double quotes. Use forward slashes"
    if re.match(r"(?i)https?://", settings.index):
        return ["index"], "a URL is only for commands that read an index, and only --index or MDKC_INDEX may name one"
    for low, high in (("min_chars", "max_chars"), ("max_chars", "max_block_chars")):
        if (small := getattr(settings, low)) > (large := getattr(settings, high)):
            return [low, high], f"{low} ({small}) must not be above {high} ({large})"
    if settings.consolidate_keys and not settings.merge_keys:
        return ["consolidate_keys"], "has no effect without merge_keys. Set merge_keys = true"
    for wanted in (settings.skip_when or {}).values():
        if not all(isinstance(item, str | int | float) for item in (wanted if isinstance(wanted, list) else [wanted])):
            return ["skip_when"], 'should give each key a value or a list of values, as in { audience = "internal" }'
    if any(weight < 0 for weight in (settings.path_weights or {}).values()):
        return ["path_weights"], 'should give each pattern a factor of 0 or more, as in { "blog/" = 0.5 }'
    for option in settings.request_options or {}:
        if option.strip().lower() in _OUR_FIELDS:  # some servers ignore the case of a field's name
            return ["request_options"], f"may not set {option}"
    try:
        orjson.dumps(settings.request_options, option=orjson.OPT_PASSTHROUGH_DATETIME)
    except TypeError:
        return ["request_options"], "may hold only what JSON can. Put a date or a very large number in quotes"
    if settings.model == "structure":
        return ["model"], '"structure" marks chunks that no model has enriched. Leave model unset for that'
    for name in ENDPOINTS:
        if (url := getattr(settings, name)) and not _is_web_url(url):
            return [name], "should be a URL such as http://localhost:11434/v1"
    if fault := _site_fault(settings.main_site()):
        return [fault[0]], fault[1]
    for number, site in enumerate(settings.sites, 1):
        if (
            fault := _site_fault(site)
            if site.docs_dir is not None
            else ("docs_dir", "is missing. Name the site's folder")
        ):
            return ["sites"], f"table {number}: {fault[0]}: {fault[1]}"
    return None


def _site_fault(site: SiteSettings) -> tuple[str, str] | None:
    if site.site and site.site not in GENERATORS:
        return "site", f"should be one of {', '.join(filter(None, GENERATORS))}"
    if site.site_url and not (_is_web_url(site.site_url) or site.site_url.startswith("/")):
        return "site_url", "should be a URL such as https://docs.example.com/"
    if "{" in re.sub(r"\{(site_url|route|path|stem|name|slug)\}|#\{anchor\}$", "", site.url_template or ""):
        return "url_template", "may hold only {site_url}, {route}, {path}, {stem}, {name} and {slug}"
    if site.language and not language_tag(site.language):
        return "language", "should be a language tag such as en or pt-BR"
    return None


def _is_web_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
