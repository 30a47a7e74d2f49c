"""Answers the questions that a page's records depend on, with no need to read the page.

| Kind | Gives |
|---|---|
| `address` | Where a file is published. The name may lack its extension, or be a folder's |
| `shown` | A file's own path, unless it is left out |
| `module` | The tracked file that an import names by an alias |
| `value` | A value of the site's configuration, or of the `variables` setting, which comes first |
| `variable` | A value of that setting alone |
| `data` | A value in the site's data files |
| `default` | Front matter that the site supplies to the page |
| `setting` | A value of the configuration that only a directive asks for |
| `label`, `document` | Where a cross-reference leads, and the title there |
| Any other | The tracked file that a name of that kind means to the site's generator |

A value comes in a list of one, so that one which is null differs from one which is not set.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any
from urllib.parse import quote, unquote

from mdkc_action.errors import DocumentError, UnavailableError, page_errors
from mdkc_action.markdown.source import is_markdown, normalise
from mdkc_action.readers.files import ConfigurationError, join
from mdkc_action.readers.front_matter import FrontMatter, read_front_matter
from mdkc_action.readers.javascript import read_json_with_comments
from mdkc_action.readers.javascript.aliases import aliased_paths
from mdkc_action.readers.template_values import ABSENT, find
from mdkc_action.readers.values import as_template_values, with_lower_keys
from mdkc_action.sites.context import Context, noted_answer
from mdkc_action.sites.model import PageFile
from mdkc_action.sites.placement import Placement
from mdkc_action.sites.site_map import SiteMap

_VALUE_KINDS = ("value", "variable", "data", "default", "setting", "label", "document")
_PAGE_ENDINGS = (".md", ".mdx", "/index.md", "/index.mdx", "/README.md", "/_index.md")


def page_context(sites: SiteMap, path: str, text: str, front: FrontMatter) -> Context:
    page = sites.page_at(path)
    return Context(
        path, text, front, page.site.root, partial(answer, sites, page), page.site.generator.traits.yes_is_true
    )


def answer(sites: SiteMap, page: PageFile, question: str) -> Any:
    kind, _, subject = question.partition(" ")
    if kind == "address":
        path = sites.files.first([subject, *(join(subject + ending).lstrip("/") for ending in _PAGE_ENDINGS)])
        return path and address_of(sites, path)
    if kind == "shown":
        return None if _placed(sites, subject).hidden else subject
    if kind == "module":
        return sites.files.first(aliased_paths(subject, page.path, sites.files, read_json_with_comments))
    if kind not in _VALUE_KINDS:
        return page.site.generator.find_file(kind, subject, page, sites.files)
    found = _value(sites, page, kind, [unquote(key) for key in subject.split(".")])
    return None if found is ABSENT else [found]


def _value(sites: SiteMap, page: PageFile, kind: str, keys: list[str]) -> Any:
    generator, found = page.site.generator, ABSENT
    if kind in ("value", "variable", "data"):
        variables = as_template_values(dict(sites.variables))
        variables = with_lower_keys(variables) if generator.traits.ignores_case else variables
        found = find(variables, ["data", *keys] if kind == "data" else keys)
    return generator.find_value(kind, keys, page, sites.files) if found is ABSENT and kind != "variable" else found


def changed_answer(sites: SiteMap, path: str, uses: Mapping[str, str | None]) -> str | None:
    """Give a question whose answer is no longer the one that a page's records were made with."""
    page = sites.page_at(path)
    return next((one for one, noted in uses.items() if noted_answer(answer(sites, page, one)) != noted), None)


def address_of(sites: SiteMap, path: str) -> str | None:
    if path not in sites.addresses:
        sites.addresses[path] = _placed(sites, path).url if is_markdown(path) else _file_address(sites, path)
    return sites.addresses[path]


def _placed(sites: SiteMap, path: str) -> Placement:
    try:
        with page_errors():
            text = normalise(sites.files.read(path) or "")
            return sites.place(path, text, read_front_matter(text))
    except (ConfigurationError, DocumentError, UnavailableError):
        return Placement("it cannot be read")


def _file_address(sites: SiteMap, path: str) -> str | None:
    page = sites.page_at(path)
    route = page.site.generator.file_route(page)
    start = page.page_set.url or page.site.url
    if start and route and route.startswith(page.site.served_from):
        return start + quote(route.removeprefix(page.site.served_from))
    return None
