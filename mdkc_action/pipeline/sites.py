"""The sites of the repository that a run is about. What was recognised is kept until one of its files changes."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

import orjson

from mdkc_action.cache.database import Database
from mdkc_action.cache.recognition import load_recognition, save_recognition
from mdkc_action.cache.stamps import Stamp
from mdkc_action.config.settings import Settings
from mdkc_action.readers.files import Files, within
from mdkc_action.repo.links import linked_files
from mdkc_action.repo.source import Source
from mdkc_action.sites.corrections import correct, without_sites
from mdkc_action.sites.recognition import Fault, recognise
from mdkc_action.sites.settings import NO_RECOGNITION
from mdkc_action.sites.site_map import SiteMap


def find_sites(
    source: Source, settings: Settings, cache: Database | None = None, stamps: Mapping[str, Stamp] | None = None
) -> SiteMap:
    """`stamps` tell which pages a site had before its configuration became unreadable."""
    files = site_files(source)
    ignored = [*settings.exclude, *linked_files(source)]  # a configuration counts once, where it really is
    found = load_recognition(cache, ignored, source, files) if cache else None
    if found is None:
        found = recognise(files, ignored)
        if cache and not found.faults:
            save_recognition(cache, ignored, source, files, found)
    if settings.site == NO_RECOGNITION:
        found = without_sites(found)
    found = found._replace(faults=[_with_indexed_pages(fault, stamps or {}) for fault in found.faults])
    sites, faults, declined = correct(found, settings.main_site(), settings.sites, files)
    site_map = SiteMap(sites, faults, settings.include, settings.skip_when or {}, datetime.now(UTC), declined)
    described = orjson.dumps((sites, settings.include, ascii(settings.skip_when), declined))
    digest = hashlib.sha256(described).hexdigest()[:12]
    return replace(site_map, digest=digest, files=files, variables=settings.variables or {})


def _with_indexed_pages(fault: Fault, stamps: Mapping[str, Stamp]) -> Fault:
    """The broken file may have lost the line which says that its pages are outside its folder."""
    names = fault.root, f"{fault.root}:{fault.generator}"
    has_pages_outside = any(stamp.site in names and within(path, fault.root) is None for path, stamp in stamps.items())
    return fault._replace(folders=(*fault.folders, "")) if has_pages_outside else fault


def site_files(source: Source) -> Files:
    return Files(_site_paths(source), partial(_read, source))


def _site_paths(source: Source) -> set[str]:
    """Leave out the index, which changes with every run, and names that are not UTF-8, which no site can have."""
    return {path for path in source.paths() if not path.endswith(".jsonl") and (path.isascii() or _is_utf8(path))}


def _is_utf8(path: str) -> bool:
    return not any("\udc80" <= character <= "\udcff" for character in path)


def _read(source: Source, path: str) -> bytes | None:
    return None if source.blob(path) is None else source.read(path)
