"""A page's whole address, from its site's address and its route, or from the `url_template` setting."""

import posixpath
import re
from urllib.parse import quote

from mdkc_action.readers.files import within
from mdkc_action.sites.model import PageFile

# Every record of a page repeats its address.
MAX_ADDRESS = 4000

_SAFE_IN_URL = "/:@!$&'*+,;="


def address(page: PageFile) -> str | None:
    site, prefix = page.site, page.page_set.prefix
    route = None if prefix is None else site.generator.route(page, prefix)
    start = page.page_set.url or site.url
    if route is not None and site.served_from:
        is_inside = f"{route}/".startswith(site.served_from)
        route = route[len(site.served_from) :] if is_inside else None
    url = None if start is None or route is None else start + quote(route, _SAFE_IN_URL)
    if site.url_template:
        url = _from_template(site.url_template, page, route)
    return url if url and len(url) <= MAX_ADDRESS else None


def deep_link(url: str, anchor: str | None) -> str:
    return f"{url}#{quote(anchor, _SAFE_IN_URL + '?%')}" if anchor else url


def _from_template(template: str, page: PageFile, route: str | None) -> str | None:
    site = page.site
    inner = within(page.path, site.docs_dir) or within(page.path, page.page_set.folder) or page.path
    start = site.template_url or (site.url and site.url + (site.page_sets[0].prefix or ""))
    stem = posixpath.splitext(inner)[0]
    name = posixpath.basename(stem)
    parts = {"path": inner, "stem": stem, "name": name, "slug": (page.front["slug"].text() or "").strip("/") or name}
    if route is not None:
        parts["route"] = route.removeprefix((start or "").removeprefix(site.url or ""))
    fields = {key: quote(part, _SAFE_IN_URL) for key, part in parts.items()}
    if start:
        fields["site_url"] = start.rstrip("/")
    if any(f"{{{key}}}" in template and key not in fields for key in ("site_url", "route")):
        return None
    return re.sub(r"\{(\w+)\}", lambda field: fields.get(field[1], field[0]), template.removesuffix("#{anchor}"))
