"""Answers the questions that a page's records depend on, with no need to read the page.

| Kind | Gives |
|---|---|
| `address` | Where a file is published. The name may lack its extension, or be a folder's |
| `file` | The tracked file that a name means to the site's generator |
| `value` | A value of the site's configuration, or of the `variables` setting, which comes first |
| `variable` | A value of that setting alone |
| `data` | A value in the site's data files |
| `default` | Front matter that the site supplies to the page |
| `option` | How the site runs templates |

A value comes in a list of one, so that one which is null differs from one which is not set.
"""

import csv
import posixpath
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import quote, unquote

from mdkc_action.errors import DocumentError, UnavailableError, page_errors
from mdkc_action.markdown.source import is_markdown, normalise
from mdkc_action.readers.data import read_data
from mdkc_action.readers.files import ConfigurationError, Files, join
from mdkc_action.readers.front_matter import read_front_matter
from mdkc_action.readers.template_values import ABSENT, UNREADABLE, find
from mdkc_action.readers.values import as_template_values, with_lower_keys
from mdkc_action.sites.context import noted_answer
from mdkc_action.sites.model import Page
from mdkc_action.sites.registry import GENERATORS
from mdkc_action.sites.site_map import SiteMap

_PAGE_ENDINGS = (".md", ".mdx", "/index.md", "/index.mdx", "/README.md", "/_index.md")
_DATA_ENDINGS = (".yml", ".yaml", ".json", ".toml", ".csv", ".tsv")


def answer(sites: SiteMap, page: Page, question: str) -> Any:
    kind, _, subject = question.partition(" ")
    generator = GENERATORS[page.site.generator]
    if kind == "address":
        path = sites.files.first([subject, *(join(subject + ending).lstrip("/") for ending in _PAGE_ENDINGS)])
        return path and address_of(sites, path)
    if kind == "file":
        return generator.find_file(page, subject, sites.files)
    found = _value(sites, page, kind, [unquote(key) for key in subject.split(".")])
    return None if found is ABSENT else [found]


def _value(sites: SiteMap, page: Page, kind: str, keys: list[str]) -> Any:
    generator, templates = GENERATORS[page.site.generator], page.site.templates
    if kind == "default":
        return find(generator.defaults(page), keys)
    if kind == "option":
        return find(templates, keys)
    variables = as_template_values(dict(sites.variables))
    if kind == "data":
        found = find(variables, ["data", *keys])
        try:
            return _data(templates["data"], keys, sites.files) if found is ABSENT and "data" in templates else found
        except (ConfigurationError, RecursionError):
            return UNREADABLE
    layers = [with_lower_keys(variables) if generator.has_lower_keys else variables]
    if kind == "value":
        layers += templates.get("languages", {}).get(page.page_set.options.get("code")), templates.get("values")
    return next((found for layer in layers if (found := find(layer, keys)) is not ABSENT), ABSENT)


def changed_answer(sites: SiteMap, path: str, uses: Mapping[str, str | None]) -> str | None:
    """Give a question whose answer is no longer the one that a page's records were made with."""
    page = sites.page_at(path)
    return next((one for one, noted in uses.items() if noted_answer(one, answer(sites, page, one)) != noted), None)


def address_of(sites: SiteMap, path: str) -> str | None:
    if path not in sites.addresses:
        sites.addresses[path] = _page_address(sites, path) if is_markdown(path) else _file_address(sites, path)
    return sites.addresses[path]


def _page_address(sites: SiteMap, path: str) -> str | None:
    try:
        with page_errors():
            text = normalise(sites.files.read(path) or "")
            return sites.place(path, text, read_front_matter(text)).url
    except (ConfigurationError, DocumentError, UnavailableError):
        return None


def _file_address(sites: SiteMap, path: str) -> str | None:
    page = sites.page_at(path)
    route = GENERATORS[page.site.generator].file_route(page)
    start = page.page_set.url or page.site.url
    if start and route and route.startswith(page.site.served_from):
        return start + quote(route.removeprefix(page.site.served_from))
    return None


def _data(folder: str, keys: list[str], files: Files) -> Any:
    """The first keys name folders and a file, and the rest are looked up in that file."""
    for depth, key in enumerate(keys, 1):
        stem = f"{folder}/{key}"
        if path := files.first(stem + ending for ending in _DATA_ENDINGS):
            return find(_data_file(path, files), keys[depth:])
        if not files.has_folder(stem):
            return ABSENT
        folder = stem
    inner = [path[len(folder) + 1 :] for path in files.under(folder) if path.endswith(_DATA_ENDINGS)]
    names = [path.partition("/")[0] if "/" in path else posixpath.splitext(path)[0] for path in inner]
    return {name: _data(folder, [name], files) for name in dict.fromkeys(names)}


@lru_cache(maxsize=64)
def _data_file(path: str, files: Files) -> Any:
    """Only Jekyll has data files here, and Ruby reads an empty cell as nil."""
    if not path.endswith((".csv", ".tsv")):
        return as_template_values(read_data(path, files).raw, yes_is_true=True)
    lines = (files.read(path) or "").splitlines(keepends=True)
    try:
        rows = list(csv.DictReader(lines, restkey="", delimiter="," if path.endswith(".csv") else "\t"))
    except csv.Error as error:
        raise ConfigurationError(path, str(error)) from None
    return [{name: cell or None for name, cell in row.items()} for row in rows]
