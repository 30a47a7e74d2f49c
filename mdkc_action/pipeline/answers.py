"""Finds the pages that link to an address, or use a value, that has changed."""

import os
from functools import partial
from hashlib import sha256

import orjson

from mdkc_action.cache.stamps import Stamp
from mdkc_action.errors import DocumentError, page_errors
from mdkc_action.markdown.source import is_markdown
from mdkc_action.pipeline.origin import Spread
from mdkc_action.repo.source import Source
from mdkc_action.sites.questions import address_of, changed_answer
from mdkc_action.sites.site_map import SiteMap

# For these kinds of question, the answer may be in the text of any file with one of the endings.
_READ_FOR_ANSWERS = {"label": (".md", ".rst"), "document": (".md", ".rst"), "module": (".json",)}


def check_answers(
    current: dict[str, Stamp], source: Source, sites: SiteMap, spread: Spread
) -> tuple[dict[str, str], dict[str, Stamp]]:
    """Give the reason for each page that is stale, and a new stamp for each that was checked and is not.

    `current` has the pages whose own text and place are unchanged.
    """
    sites.addresses.update({path: stamp.address for path, stamp in current.items() if stamp.records})
    asking = {path: stamp for path, stamp in current.items() if stamp.uses}
    inputs = _digest_of_inputs(current, source, sites, spread) if asking else ""
    reasons, checked = {}, {}
    for path, stamp in asking.items():
        if stamp.asked_under == inputs:
            continue
        try:
            with page_errors():
                question = changed_answer(sites, path, orjson.loads(stamp.uses or ""))
        except DocumentError:
            question = "site's files"
        if question:
            reasons[path] = f"uses the {question}, which changed"
        else:
            checked[path] = stamp._replace(asked_under=inputs)
    return reasons, checked


def site_inputs(sites: SiteMap) -> set[str]:
    """List the files besides pages that the records may follow from: configurations, what they read, and data."""
    folders = _data_folders(sites)
    return sites.files.opened.union(*(sites.files.under(folder.rstrip("/")) for folder in folders))


def _data_folders(sites: SiteMap) -> tuple[str, ...]:
    return tuple(f"{site.data_folder}/" for site in sites.sites if site.data_folder)


def _address(sites: SiteMap, path: str) -> str | None:
    """A page that cannot be read has none, so that it fails no page which links to it."""
    try:
        with page_errors():
            return address_of(sites, path)
    except DocumentError:
        return None


def _digest_of_inputs(current: dict[str, Stamp], source: Source, sites: SiteMap, spread: Spread) -> str:
    """Hash all that an answer can follow from. An ordinary edit changes none of it, so nothing is asked again."""
    data = _data_folders(sites)
    asked = "".join(stamp.uses or "" for stamp in current.values())
    read_whole = tuple(
        ending for kind, endings in _READ_FOR_ANSWERS.items() if f'"{kind} ' in asked for ending in endings
    )
    lines = [sites.digest, ascii(sites.variables)]
    paths = sites.files.under("")
    unplaced = [path for path in paths if path not in current and is_markdown(path)]
    sites.addresses.update(zip(unplaced, spread(partial(_address, sites), unplaced), strict=True))
    for path in paths:
        stamp = current.get(path)
        if path.endswith(read_whole):
            lines.append(f"{source.blob(path)}")
        if stamp and not stamp.records:
            lines.append(f"{path} {stamp.source_blob} {stamp.changes_at}")
        elif stamp or is_markdown(path):
            lines.append(f"{path} {sites.addresses[path]}")
        else:
            lines.append(f"{path} {source.blob(path)}" if path.startswith(data) else path)
    return sha256(os.fsencode("\0".join(lines))).hexdigest()[:12]
