"""Makes a page's links absolute, as its generator and then a browser would."""

import posixpath
import re
from collections.abc import Collection
from urllib.parse import unquote, urljoin, urlsplit

from mdkc_action.markdown.source import is_markdown
from mdkc_action.readers.files import join, within
from mdkc_action.sites.context import Context
from mdkc_action.sites.model import PageFile, Site

_NOT_RELATIVE = re.compile(r"[A-Za-z][-+.\w]*+:|//|[@$]|\Z")
_HOST = re.compile(r"https?://[-\w.:]++(?=/)")
_PLAIN_PATH = re.compile(r"(?:/[-\w%]++)*+/?(?:#[-\w%]++)?")
_PARTS = re.compile(r"([^?#]*+)(.*)", re.S)
_FILE_NAME = re.compile(r"\.(?!html?\Z)[A-Za-z][A-Za-z0-9]{0,7}\Z")


def absolute_target(page: PageFile, context: Context, url: str, included: Collection[str], target: str) -> str:
    """A target whose address cannot be known stays as it is, since a wrong link is worse than a relative one.

    `url` is the page's address, and `included` are the Markdown files whose text is in it.
    """
    parts = _PARTS.match(target)
    if not parts or _NOT_RELATIVE.match(target) or "{" in target:
        return target
    path, rest = parts.groups()
    if not path:
        return url + rest
    traits = page.site.generator.traits
    name = unquote(path)
    is_file = bool(_FILE_NAME.search(name))
    if is_markdown(name) or (is_file and not name.startswith("/")) or (traits.links_name_files and not is_file):
        for file in _files_meant(page, name, included):
            if address := context.find("address", file):
                return address + rest
        if is_markdown(name) or name.startswith("~") or (is_file and traits.renames_files):
            return target
    try:
        return _from_root(url, _from_base(page.site, target)) if path.startswith("/") else urljoin(url, target)
    except ValueError:
        return target


def _from_root(url: str, target: str) -> str:
    """Most such links have no dots to resolve, and `urljoin` takes many times as long as adding the host."""
    host = _HOST.match(url)
    return host[0] + target if host and _PLAIN_PATH.fullmatch(target) else urljoin(url, target)


def _from_base(site: Site, target: str) -> str:
    if not site.generator.traits.links_start_at_base:
        return target
    base = urlsplit(site.url or "").path
    return target if f"{target}/".startswith(base) else base + target[1:]


def _files_meant(page: PageFile, name: str, included: Collection[str]) -> list[str]:
    """List the paths that a link may name, the likeliest first."""
    name = name.removesuffix(".html")
    if name.startswith(("/", "~/")):
        name = name.lstrip("~/")
        folders = [page.site.docs_dir, page.page_set.folder, page.site.root]
    else:
        # A translation may link to a page or a picture that only the original language has.
        original = join(page.site.page_sets[0].folder, within(posixpath.dirname(page.path), page.page_set.folder) or "")
        folders = [posixpath.dirname(page.path), *sorted(map(posixpath.dirname, included))[:5], original]
        folders += [page.page_set.folder] if is_markdown(name) and not name.startswith(".") else []
    paths = [path for folder in folders if not (path := join(folder, name)).startswith("..")]
    if page.page_set.suffix and paths:
        stem, extension = posixpath.splitext(paths[0])
        paths.insert(0, stem + page.page_set.suffix + extension)
    return list(dict.fromkeys(paths))
