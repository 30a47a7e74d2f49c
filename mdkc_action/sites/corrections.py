"""Applies the settings that correct what was recognised, or that declare a site which no configuration does."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mdkc_action.markdown.source import is_markdown
from mdkc_action.readers.files import Files, ancestors, join, within
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.likely_pages import likely_pages, main_folder
from mdkc_action.sites.model import Generator, PageSet, Site
from mdkc_action.sites.patterns import EVERYTHING
from mdkc_action.sites.recognition import Fault, Recognition, stated_exclusions
from mdkc_action.sites.registry import generator_class
from mdkc_action.sites.routes import as_prefix
from mdkc_action.sites.settings import SiteSettings
from mdkc_action.sites.versions import find_version_folders, guess_version_folders


def correct(found: Recognition, main: SiteSettings, more: Sequence[SiteSettings], files: Files) -> Recognition:
    """Give the sites that have pages, with those that take precedence first, and the unreadable ones that may have."""
    sites = list(found.sites)
    unowned = [settings for settings in (main, *more) if settings.docs_dir is not None and not _owner(sites, settings)]
    faults = [_with_folders_of(unowned, fault) for fault in found.faults]
    faults = [fault for fault in faults if any(map(files.has_markdown, fault.folders))]
    # The settings may be about a site that cannot be read, and must not be applied to another in its place.
    if main.docs_dir is None and main != SiteSettings() and _may_be_main(faults, main, sites, files):
        return found._replace(sites=[], faults=[fault._replace(folders=(*fault.folders, "")) for fault in faults])
    if main != SiteSettings() and not (main in unowned and _may_describe(main, faults)):
        sites = _with_main(sites, main, files)
    for settings in sorted(more, key=lambda one: len(_folder(one) or "")):  # so that an inner folder's table wins
        owner = _owner(sites, settings)
        if owner and _folder(settings) in (owner.root, owner.docs_dir):
            sites[sites.index(owner)] = _described(owner, settings)
        elif owner:
            sites.insert(0, _described(_narrowed(owner, _folder(settings) or ""), settings))
        elif not _may_describe(settings, faults):
            declared = _declared(settings, files)
            sites.insert(0, _described(replace(declared, name=declared.docs_dir or declared.name), settings))
    kept = {site.configuration for site in sites}
    declined = [one for site in found.sites if site.configuration not in kept for one in stated_exclusions(site)]
    sites = [site for site in sites if site.configuration is None or _has_pages(site, files)]
    return Recognition([_with_version_folders(site, files) for site in sites], faults, [*found.declined, *declined])


def without_sites(found: Recognition) -> Recognition:
    """Apply `site = "none"`. What the configurations leave out still stays out."""
    return Recognition([], [], [*found.declined, *(one for site in found.sites for one in stated_exclusions(site))])


def by_size(sites: list[Site], files: Files) -> list[Site]:
    """Order sites by how many pages they have, so that the main one is first."""
    if len(sites) < 2:
        return sites
    owners = {page_set.folder: index for index, site in reversed(list(enumerate(sites))) for page_set in site.page_sets}
    counts = [0] * len(sites)
    for folder, count in files.markdown_by_folder().items():
        owner = next((owners[above] for above in ancestors(f"{folder}/") if above in owners), None)
        if owner is not None:
            counts[owner] += count
    sizes = [
        len(site.entries) if site.page_sets[0].unlisted else count for site, count in zip(sites, counts, strict=True)
    ]
    return [sites[index] for index in sorted(range(len(sites)), key=lambda index: -sizes[index])]


def _folder(settings: SiteSettings) -> str | None:
    return None if settings.docs_dir is None else join(settings.docs_dir.strip("/"))


def _may_describe(settings: SiteSettings, faults: list[Fault]) -> bool:
    return any(settings.site in (None, fault.generator) for fault in faults)


def _with_folders_of(tables: list[SiteSettings], fault: Fault) -> Fault:
    folders = [_folder(settings) or "" for settings in tables if _may_describe(settings, [fault])]
    return fault._replace(folders=(*fault.folders, *folders))


def _may_be_main(faults: list[Fault], main: SiteSettings, sites: list[Site], files: Files) -> bool:
    """Say whether a site that cannot be read may have as many pages as the largest one that can."""
    folders = [folder for fault in faults if _may_describe(main, [fault]) for folder in fault.folders]
    stand_in = Site(Generator(), "", "", [PageSet(folder) for folder in folders])
    fitting = [site for site in sites if main.site in (None, site.generator.name)]
    return bool(folders) and by_size([stand_in, *fitting], files)[0] is stand_in


def _has_pages(site: Site, files: Files) -> bool:
    folders = {page_set.folder for page_set in site.page_sets}
    return any(files.has_markdown(folder) or (is_markdown(folder) and files.has(folder)) for folder in folders)


def _with_main(sites: list[Site], settings: SiteSettings, files: Files) -> list[Site]:
    folder = _folder(settings)
    fitting = [site for site in sites if settings.site in (None, site.generator.name)]
    fitting = [site for site in fitting if folder is not None or _has_pages(site, files)]
    main = _owner(fitting, settings) or next(iter(by_size(fitting, files)), None)
    if main is None:
        declared = _declared(settings, files)
        # Another generator's configuration for the same pages is what the settings correct.
        others = [site for site in sites if within(site.docs_dir, declared.docs_dir) is None]
        return [_described(declared, settings), *others]
    corrected = main
    if folder is not None and not any(within(page_set.folder, folder) is not None for page_set in main.page_sets):
        corrected = _narrowed(main, folder) if _owner([main], settings) else _moved(main, folder)
    return [_described(corrected, settings) if site is main else site for site in sites]


def _owner(sites: list[Site], settings: SiteSettings) -> Site | None:
    """Find the site that the settings' folder belongs to."""
    folder = _folder(settings)
    fitting = [
        site
        for site in sites
        if folder is not None and site.generator.name and settings.site in (None, site.generator.name)
    ]
    holders = [
        (len(page_set.folder), site)
        for site in fitting
        if site.part is None or within(folder or "", site.docs_dir) is not None
        for page_set in site.page_sets
        if within(folder or "", page_set.folder) is not None
    ]
    same = [site for site in fitting if folder == site.docs_dir] + [site for site in fitting if folder == site.root]
    return same[0] if same else max(holders, key=lambda holder: holder[0], default=(0, None))[1]


def _declared(settings: SiteSettings, files: Files) -> Site:
    generator = generator_class(settings.site or "")
    folder = _folder(settings)
    if folder is None:
        folder = next(filter(files.has_markdown, generator.traits.usual_folders), None)
    site = generator.declare(folder or "", files)
    if not folder and not generator.name and not settings.url_template:
        site = replace(site, page_sets=[_guessed_pages(settings.site_url or "", files)])
    if folder is None and "" not in generator.traits.usual_folders:
        page_sets = [replace(page_set, prefix=None) for page_set in site.page_sets]
        site = replace(site, page_sets=page_sets, notes=["its pages are not in their usual folder; set `docs_dir`"])
    return replace(site, name=generator.name if generator.traits.is_known else None)


def _guessed_pages(site_url: str, files: Files) -> PageSet:
    """An address that ends with the name of the main folder is that folder's."""
    folder = main_folder(files)
    if folder and site_url.rstrip("/").endswith(f"/{folder}"):
        return PageSet(folder)
    return PageSet("", only=likely_pages(files))


def _narrowed(site: Site, folder: str) -> Site:
    """Keep the part of a site that is under a folder. Its pages are hidden and routed as they were."""
    holding = [page_set for page_set in site.page_sets if within(folder, page_set.folder) is not None]
    nearest = max(holding, key=lambda page_set: len(page_set.folder))
    inner = as_prefix(within(folder, nearest.folder)) or ""
    elsewhere = (f"^(?!{re.escape(inner)})", False)
    page_sets = [
        replace(page_set, only=[*(page_set.only or EVERYTHING), elsewhere])
        for page_set in holding
        if page_set.folder == nearest.folder
    ]
    return replace(site, docs_dir=folder, page_sets=page_sets, part=inner)


def _moved(site: Site, folder: str) -> Site:
    """Give a site whose pages are in another folder than its configuration seemed to say."""

    def move(path: str) -> str:
        inner = within(path, site.docs_dir)
        return path if inner is None else join(folder, inner)

    page_sets = [
        replace(
            page_set,
            folder=move(page_set.folder),
            exclusions=[replace(exclusion, folder=move(exclusion.folder)) for exclusion in page_set.exclusions],
        )
        for page_set in site.page_sets
    ]
    entries = {move(stem): entry for stem, entry in site.entries.items()}
    return replace(site, docs_dir=folder, page_sets=page_sets, entries=entries)


def _described(site: Site, settings: SiteSettings) -> Site:
    page_sets = [_described_set(page_set, settings) for page_set in site.page_sets]
    site = replace(site, page_sets=page_sets, name=settings.name or site.name)
    if settings.site_url:
        site = _served_at(site, settings.site_url.rstrip("/") + "/")
    return replace(site, url_template=settings.url_template or site.url_template)


def _described_set(page_set: PageSet, settings: SiteSettings) -> PageSet:
    is_placed = page_set.prefix is None and settings.site_url and page_set.folder == _folder(settings)
    return replace(
        page_set,
        prefix="" if is_placed else page_set.prefix,
        language=language_tag(settings.language) or page_set.language,
        version=settings.version or page_set.version,
        latest=page_set.latest if settings.latest is None else settings.latest,
    )


def _served_at(site: Site, url: str) -> Site:
    """Apply `site_url`, which may be the site's own address or that of its docs folder."""
    first = site.page_sets[0]
    page_sets = [replace(item, url=None) if item.url == first.url else item for item in site.page_sets]
    site = replace(site, page_sets=page_sets, url=url, template_url=url)
    if site.part is not None:
        return replace(site, served_from=(first.prefix or "") + site.part)
    if url.split("/", 3)[-1] == site.base:
        return site
    starts = [f"{folder}/" for folder in ancestors(first.prefix or "") if folder]
    return replace(site, url=next((url.removesuffix(start) for start in starts if url.endswith(f"/{start}")), url))


def _with_version_folders(site: Site, files: Files) -> Site:
    if not site.generator.traits.has_version_folders:
        return site
    folders = sorted({page_set.folder for page_set in site.page_sets})
    pages = ((folder, path) for folder in folders for path in files.under(folder) if is_markdown(path))
    found = find_version_folders(pages, site.values) if site.generator.traits.is_known else guess_version_folders(pages)
    return replace(site, version_folders=found)
