"""Finds the sites that a repository's own files configure."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import orjson

from mdkc_action.readers.files import ConfigurationError, Files, join, within
from mdkc_action.readers.values import Value
from mdkc_action.sites.exclusions import Exclusion
from mdkc_action.sites.model import Generator, Site
from mdkc_action.sites.patterns import PatternError
from mdkc_action.sites.registry import GENERATORS, generator_class
from mdkc_action.sites.routes import public_url, site_address

# A configuration under such a folder shows or tests something, or belongs to someone else.
NOT_A_SITE = (
    r"(?i)(?:^|/)(?:[^/]*[-_.])?_*(?:tests?|testing|testdata|testsuite|e2e|fixtures?|examples?|examplesite|samples?"
    r"|templates?(?:-[^/]*)?|starters?|themes|vendor|third[-_]?party|node_modules)_*/|\{\{"
)
_WAY_OUT = r"(?<!\.)\.\.(?!\.)"


class Fault(NamedTuple):
    """A site whose configuration cannot be read."""

    generator: str
    root: str
    path: str
    """The file that is at fault, which may be one that the configuration imports."""
    cause: str
    folders: tuple[str, ...] = ()
    """Where its pages may be. The empty string stands for any file that no site with a folder of its own has."""


class Recognition(NamedTuple):
    sites: list[Site]
    faults: list[Fault]
    declined: Sequence[Exclusion] = ()
    """What is left out by the configurations that are not taken for sites."""


def recognise(files: Files, ignored: Collection[str] = ()) -> Recognition:
    """Read every configuration but those that are `ignored`."""
    named = files.named("", *sorted({name for _, names in GENERATORS.values() for name in names}))
    candidates = [path for path in named if path not in ignored and not re.search(NOT_A_SITE, path)]
    sites: list[Site] = []
    faults: list[Fault] = []
    projects = set()
    for generator, path in _configurations(candidates):
        root: str | None = posixpath.dirname(path)
        try:
            root = generator.root(path, files)
            if root is None or (generator, root) in projects:
                continue
            projects.add((generator, root))
            site = generator.read(path, root, files)
            orjson.dumps(site)  # an escape may stand for half a character, which no cache or record can hold
        except Exception as error:  # no one file ends a run
            file = error.path if isinstance(error, ConfigurationError) else path
            fault = Fault(generator.name, root or "", file, _cause(error))
            faults.append(fault._replace(folders=_possible_folders(fault, candidates, files)))
            continue
        if site and site.page_sets and not _is_part_of_another(site, sites):
            sites.append(replace(site, configuration=path, name=_name(site, sites)))
    read = {*(site.configuration for site in sites), *(fault.path for fault in faults)}
    others = _configurations([path for path in named if path not in read])
    declined = [one for generator, path in others for one in _left_out_by(generator, path, sites, files)]
    return Recognition([_with_cname(site, files, len(sites) + len(faults) == 1) for site in sites], faults, declined)


def _configurations(paths: list[str]) -> Iterator[tuple[type[Generator], str]]:
    """Pair each file with each generator that has a configuration of its name, in the order of precedence."""
    by_name: dict[str, list[str]] = {}
    for path in paths:
        by_name.setdefault(posixpath.basename(path), []).append(path)
    for generator, (_, names) in GENERATORS.items():
        yield from ((generator_class(generator), path) for name in names for path in by_name.get(name, ()))


def _cause(error: Exception) -> str:
    match error:
        case ConfigurationError():
            return error.cause
        case PatternError():
            return str(error)
        case RecursionError():
            return "its values are too many or nested too deeply"
        case orjson.JSONEncodeError():
            return f"has a value that cannot be stored ({error})"
    return f"reading it raised {type(error).__name__}"


def stated_exclusions(site: Site) -> list[Exclusion]:
    """Give what a site's authors leave out, without its generator's conventions, for when it is not taken for one."""
    return _stated([one for page_set in site.page_sets for one in page_set.exclusions], site.configuration)


def _stated(exclusions: list[Exclusion], path: str | None) -> list[Exclusion]:
    reason = f"{path} leaves it out, although that is not read as a site"
    distinct = {(one.folder, str(one.patterns)): one for one in exclusions if one.is_stated}
    return [replace(one, reason=reason) for one in distinct.values()]


def _left_out_by(generator: type[Generator], path: str, sites: list[Site], files: Files) -> list[Exclusion]:
    """Read a configuration that is no site's. One that cannot be read is no site's concern either."""
    with suppress(Exception):
        root = generator.root(path, files)
        if root is None:
            return _stated(generator.declined(path, files), path)
        is_read = any((site.generator.name, site.root) == (generator.name, root) for site in sites)
        if not is_read and files.has_markdown(root) and (site := generator.read(path, root, files)):
            return stated_exclusions(replace(site, configuration=path))
    return []


def _possible_folders(fault: Fault, candidates: list[str], files: Files) -> tuple[str, ...]:
    """A site has pages outside its project's folder only if its configuration names a way out."""
    names = GENERATORS[fault.generator][1]
    own = [path for path in candidates if posixpath.basename(path) in names and within(path, fault.root) is not None]
    try:
        has_way_out = any(re.search(_WAY_OUT, files.read(path) or "") for path in {fault.path, *own})
    except ConfigurationError:
        has_way_out = True
    return (fault.root, "") if has_way_out else (fault.root,)


def _is_part_of_another(site: Site, earlier: list[Site]) -> bool:
    taken = {page_set.folder for other in earlier for page_set in other.page_sets if page_set.only is None}
    return site.page_sets[0].folder in taken


def _name(site: Site, earlier: list[Site]) -> str:
    """Name a site by its project's folder, which no edit to its configuration changes."""
    name = site.root or site.generator.name
    return f"{name}:{site.generator.name}" if any(other.name == name for other in earlier) else name


def _with_cname(site: Site, files: Files, is_only_site: bool) -> Site:
    """Take the host from a `CNAME` file, by which GitHub Pages learns it, where the configuration names none."""
    if site.url or site.base is None:
        return site
    static = site.generator.traits.static_folder
    folders = [join(site.root, static)] if static else []
    folders += [join(site.docs_dir, "public"), site.docs_dir, site.root]
    # At the top of the repository the file is this site's only if nothing else could be served from there.
    if is_only_site and not files.has("index.html"):
        folders.append("")
    path = files.first(join(folder, "CNAME") for folder in folders)
    try:
        host = (files.read(path) or "").strip().partition("\n")[0].removeprefix("https://") if path else ""
    except ConfigurationError as error:
        return replace(site, notes=[*site.notes, str(error)])
    return replace(site, url=site_address(public_url(Value(f"https://{host}")), site.base))
