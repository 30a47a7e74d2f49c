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
from mdkc_action.sites.model import Exclusion, Site
from mdkc_action.sites.patterns import PatternError
from mdkc_action.sites.registry import GENERATORS
from mdkc_action.sites.routes import public_url, site_address
from mdkc_action.sites.rules import Generator

# A configuration under such a folder shows or tests something, or belongs to someone else.
_NOT_A_SITE = (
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
    names = sorted({name for generator in GENERATORS.values() for name in generator.configuration_names})
    named = files.named("", *names)
    candidates = [path for path in named if path not in ignored and not re.search(_NOT_A_SITE, path)]
    sites: list[Site] = []
    faults: list[Fault] = []
    for generator in GENERATORS.values():
        for path, root in _configurations(generator, candidates, files, faults):
            try:
                site = generator.read(path, root, files)
                site = site and replace(site, templates=generator.read_templates(path, site, files))
                orjson.dumps(site)  # an escape may stand for half a character, which no cache or record can hold
            except ConfigurationError as error:
                faults.append(Fault(generator.name, root, error.path, error.cause))
            except RecursionError:
                faults.append(Fault(generator.name, root, path, "its values are too many or nested too deeply"))
            except PatternError as error:
                faults.append(Fault(generator.name, root, path, str(error)))
            except orjson.JSONEncodeError as error:
                faults.append(Fault(generator.name, root, path, f"has a value that cannot be stored ({error})"))
            except Exception as error:  # no one file ends a run
                faults.append(Fault(generator.name, root, path, f"reading it raised {type(error).__name__}"))
            else:
                if site and site.page_sets and not _is_part_of_another(site, sites):
                    sites.append(replace(site, configuration=path, name=_name(site, sites)))
    faults = [fault._replace(folders=_possible_folders(fault, candidates, files)) for fault in faults]
    read = {*(site.configuration for site in sites), *(fault.path for fault in faults)}
    declined = [one for path in named if path not in read for one in _left_out_by(path, sites, files)]
    return Recognition([_with_cname(site, files, len(sites) + len(faults) == 1) for site in sites], faults, declined)


def stated_exclusions(site: Site) -> list[Exclusion]:
    """Give what a site's authors leave out, without its generator's conventions, for when it is not taken for one."""
    return _stated([one for page_set in site.page_sets for one in page_set.exclusions], site.configuration)


def _stated(exclusions: list[Exclusion], path: str | None) -> list[Exclusion]:
    reason = f"{path} leaves it out, although that is not read as a site"
    distinct = {(one.folder, str(one.patterns)): one for one in exclusions if one.is_stated}
    return [replace(one, reason=reason) for one in distinct.values()]


def _left_out_by(path: str, sites: list[Site], files: Files) -> Iterator[Exclusion]:
    """Read a configuration that is no site's. One that cannot be read is no site's concern either."""
    for generator in GENERATORS.values():
        if posixpath.basename(path) not in generator.configuration_names:
            continue
        with suppress(Exception):
            root = generator.root(path, files)
            if root is None:
                yield from _stated(generator.declined(path, files), path)
            elif not any((site.generator, site.root) == (generator.name, root) for site in sites):
                site = generator.read(path, root, files) if files.has_markdown(root) else None
                yield from stated_exclusions(replace(site, configuration=path)) if site else ()


def _configurations(
    generator: Generator, candidates: list[str], files: Files, faults: list[Fault]
) -> Iterator[tuple[str, str]]:
    """Yield the file that configures each of a generator's projects, with the project's folder.

    A file that cannot even be told from others of its name is added to `faults`.
    """
    roots = set()
    for name in generator.configuration_names:
        for path in (path for path in candidates if posixpath.basename(path) == name):
            try:
                root = generator.root(path, files)
            except ConfigurationError as error:
                faults.append(Fault(generator.name, posixpath.dirname(path), error.path, error.cause))
                continue
            if root is not None and root not in roots:
                roots.add(root)
                yield path, root


def _possible_folders(fault: Fault, candidates: list[str], files: Files) -> tuple[str, ...]:
    """A site has pages outside its project's folder only if its configuration names a way out."""
    names = GENERATORS[fault.generator].configuration_names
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
    name = site.root or site.generator
    return f"{name}:{site.generator}" if any(other.name == name for other in earlier) else name


def _with_cname(site: Site, files: Files, is_only_site: bool) -> Site:
    """Take the host from a `CNAME` file, by which GitHub Pages learns it, where the configuration names none."""
    if site.url or site.base is None:
        return site
    folders = [join(site.root, folder) for folder in GENERATORS[site.generator].static_folders]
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
