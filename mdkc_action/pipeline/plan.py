"""Compare the documents with the index. Content decides what is stale, never a commit range."""

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from mdkc_action.cache.journal import Reply
from mdkc_action.cache.stamps import Stamp, StampCache, stamp_records
from mdkc_action.cache.state import LocalState
from mdkc_action.enrich.reuse import replies_in
from mdkc_action.errors import BuiltIndexError, MdkcError
from mdkc_action.extras import require
from mdkc_action.index.jsonl import is_ours, parse_document
from mdkc_action.index.layout import Store, is_built_page, is_index_file
from mdkc_action.index.record import CHUNKER
from mdkc_action.index.single import STRAY
from mdkc_action.messages import Progress, count, no_progress
from mdkc_action.parallel import map_on_cores
from mdkc_action.pipeline.origin import Origin, ParsedDocuments, Spread
from mdkc_action.pipeline.report import Spend
from mdkc_action.pipeline.sites import find_sites
from mdkc_action.pipeline.source_files import SourceFiles, open_source_files
from mdkc_action.repo.git import Status
from mdkc_action.repo.links import following_links
from mdkc_action.repo.process import GitError
from mdkc_action.repo.selection import Shard, matcher
from mdkc_action.repo.source import FolderSource, GitSource, Source, working_tree
from mdkc_action.sites.site_map import SiteMap
from mdkc_action.workspace import Workspace

_REPLIES_PER_WRITE = 5000


@dataclass(frozen=True)
class Options:
    """What the caller asks of one run."""

    staged: bool = False
    rebuild: bool = False
    """Re-chunk every document."""
    enrich: bool = True
    """If false, only what is already paid for is used, and the rest is counted as pending."""
    re_enrich: bool = False
    only: tuple[str, ...] = ()
    """Gitignore patterns. Every other document is left alone."""
    shard: Shard | None = None
    dry_run: bool = False
    from_source: bool = False
    """Index the source files, although the index or the `built` setting is of a built site."""
    allow_mass_delete: bool = False
    in_hook: bool = False
    """A commit is waiting. Only changed documents are enriched, and neither another run nor a slow model is awaited."""
    all_cores: bool = False
    """Use worker processes for a large job. Outside Linux they import `__main__` again, so a library must not."""
    fetch_replies: Callable[[], None] | None = None
    """Is called when chunks are pending, and may add to the journal what others have paid for."""
    confirm: Callable[[Spend], bool] | None = None
    """Is asked before any call is made."""
    progress: Progress = no_progress


class Plan(NamedTuple):
    workspace: Workspace
    options: Options
    source: Source
    """The repository's files."""
    origin: Origin
    status: Status
    store: Store
    documents: list[str]
    """The files that this run is about, with those that turn out to be no pages."""
    indexed: dict[str, int]
    """Each document that has records, and their version."""
    stamps: dict[str, Stamp]
    damaged: dict[str, str]
    foreign: set[str]
    """Documents whose place in the index is taken by a file that is not ours."""
    stale: dict[str, str]
    """Documents to build, and why."""
    orphans: list[str]
    """Indexed, and no longer documents."""
    started: float

    @property
    def sites(self) -> SiteMap:
        return self.origin.sites

    @property
    def is_built(self) -> bool:
        return not isinstance(self.origin, SourceFiles)


def make_plan(workspace: Workspace, state: LocalState, options: Options, parsed: ParsedDocuments | None = None) -> Plan:
    """Afterwards, everything that the index holds of paid enrichment is in the journal too."""
    started = time.monotonic()
    finish_source = _start_source(workspace, options.staged)
    store = workspace.store()  # the index is read while git walks the tree
    versions = store.versions()
    stamps = StampCache(state.database, store).load(versions)
    read = _read_unstamped(store, {path: versions[path] for path in versions.keys() - stamps.keys()}, state, options)
    stamps |= read.stamps
    indexed = {path: version for path, version in versions.items() if path not in read.foreign}

    source, status = finish_source()
    in_scope = _scope(options)
    origin = _open_origin(workspace, state, options, source, status, indexed, stamps)
    documents = sorted(filter(in_scope, origin.documents) if options.only or options.shard else origin.documents)
    found = origin.compare(documents, stamps, parsed or ParsedDocuments(), spread_for(options, state, origin.weight))
    origin, reasons = found.origin, found.stale
    if dropped := {*found.dropped, *filter(origin.is_frozen, read.damaged)}:
        documents = [path for path in documents if path not in dropped]
    StampCache(state.database, store).save(found.confirmed)
    stamps |= found.confirmed
    if options.rebuild:
        asked = [path for path in documents if path in stamps and stamps[path].chunker <= CHUNKER]
        reasons = {path: "asked for" for path in asked if not origin.is_frozen(path)} | reasons
    wanted = set(documents)
    stale = {
        path: reason
        for path, reason in sorted((reasons | read.damaged).items())
        if path in wanted and (path not in read.unavailable or path in status.versions)
    }
    # An index comes wholly from one origin, so what the other has left goes whatever this run is about.
    is_built = not isinstance(origin, SourceFiles)
    unwanted = indexed.keys() - wanted - read.unavailable
    orphans = sorted(path for path in unwanted if path == STRAY or in_scope(path) or is_built_page(path) != is_built)
    _refuse_unlisted(orphans, workspace, source)
    if is_built and not options.allow_mass_delete:
        _refuse_mass_delete(workspace, indexed, {*indexed.keys() - set(origin.documents), *found.emptied})
    return Plan(
        workspace,
        options,
        source,
        origin,
        status,
        store,
        documents,
        indexed,
        stamps,
        read.damaged,
        read.foreign,
        stale,
        orphans,
        started,
    )


def spread_for(options: Options, state: LocalState, weight: int = 1) -> Spread:
    return partial(map_on_cores, allowed=options.all_cores, before_fork=state.database.close, weight=weight)


def _open_origin(
    workspace: Workspace,
    state: LocalState,
    options: Options,
    source: Source,
    status: Status,
    indexed: Collection[str],
    stamps: dict[str, Stamp],
) -> Origin:
    is_built = not options.from_source and (workspace.built or any(map(is_built_page, indexed)))
    folder = workspace.built_folder() if is_built and not options.in_hook else None
    if is_built and not folder:
        raise BuiltIndexError(
            f"{workspace.index}: this index comes from a built site, so it was left as it is. Name the build's folder "
            "with --built or the setting `built`, or go back to the source files with --from-source."
        )
    sites = find_sites(source, workspace.settings, state.database, None if folder else stamps)
    if not folder:
        return open_source_files(source, workspace.settings, sites)
    require("built", "Reading a built site", "selectolax", "html_to_markdown")
    from mdkc_action.pipeline.built_site.opening import open_built_pages

    spread, may_be_empty = spread_for(options, state), options.allow_mass_delete
    return open_built_pages(workspace, folder, source, status.untracked, sites, state.database, spread, may_be_empty)


def open_source(workspace: Workspace) -> Source:
    """Give the files as a plain run would read them."""
    return _start_source(workspace, staged=False)()[0]


def _start_source(workspace: Workspace, staged: bool) -> Callable[[], tuple[Source, Status]]:
    """Start git, and return the function that waits for it."""
    repository, index = workspace.repository, workspace.index_in_repository or ""
    if not repository:
        return lambda: (FolderSource(workspace.root), Status([], [], {}, [], {}))
    finish_status, finish_listing = repository.start_status(), repository.start_listing()

    def finish() -> tuple[Source, Status]:
        (files, links), status = finish_listing(), finish_status()
        if staged:
            return following_links(GitSource(repository, files, status.unmerged), links), status
        edited = [path for path in status.edited if not is_index_file(path, index)]
        unchanged = {link: links[link] for link in links.keys() - {*status.gone, *status.edited}}
        return following_links(working_tree(repository, files, status, edited), unchanged), status

    return finish


def _scope(options: Options) -> Callable[[str], bool]:
    chosen, shard = matcher(options.only, "--only"), options.shard
    return lambda path: (not options.only or chosen(path)) and (not shard or shard.owns(path))


def _refuse_mass_delete(workspace: Workspace, indexed: Collection[str], lost: set[str]) -> None:
    """A build that failed half-way must not pass for a site that has shrunk."""
    pages = set(filter(is_built_page, indexed))
    if 2 * len(pages & lost) > len(pages):
        raise MdkcError(
            f"{workspace.built}: {len(pages & lost):,} of the index's {count(len(pages), 'page')} are gone or have "
            f"nothing to index, such as {min(pages & lost)}. Build the whole site, or if that is right, give "
            "--allow-mass-delete. Nothing was changed."
        )


def _refuse_unlisted(orphans: list[str], workspace: Workspace, source: Source) -> None:
    """Documents that git or the disk has failed to list must not pass for deleted."""
    repository = workspace.repository
    if orphans and repository and not source.paths() and repository.has_lost_staging_area():
        raise MdkcError(f"{repository.git_dir}: git's staging area is missing. Run git reset to restore it.")
    for folder, error in source.unlisted.items() if isinstance(source, FolderSource) else ():
        if any(path.startswith(folder) for path in orphans):
            raise MdkcError(f"{folder}: cannot be read ({error.strerror}). Make it readable, or move it away.")


class _IndexFiles(NamedTuple):
    """What was found in the index files that had no stamp."""

    stamps: dict[str, Stamp]
    damaged: dict[str, str]
    foreign: set[str]
    unavailable: set[str]
    """Git cannot give these, as in an offline partial clone. They are left alone unless their page has changed."""


def _read_unstamped(store: Store, versions: dict[str, int], state: LocalState, options: Options) -> _IndexFiles:
    found = _IndexFiles({}, {}, set(), set())
    if not versions:
        return found
    replies: list[Reply] = []
    read, items = partial(_read, store, not state.read_only), sorted(versions.items())
    for one, its_replies in map_on_cores(read, items, options.all_cores, state.database.close):
        found.stamps.update(one.stamps)
        found.damaged.update(one.damaged)
        found.foreign.update(one.foreign)
        found.unavailable.update(one.unavailable)
        replies += its_replies
        if len(replies) > _REPLIES_PER_WRITE:
            state.journal.add(replies)
            replies = []
    state.journal.add(replies)
    StampCache(state.database, store).save(found.stamps)
    return found


def _read(store: Store, with_replies: bool, item: tuple[str, int]) -> tuple[_IndexFiles, list[Reply]]:
    (path, version), found = item, _IndexFiles({}, {}, set(), set())
    try:
        data = store.read(path)
    except GitError:
        found.unavailable.add(path)
        return found, []
    records, damage = parse_document(data, path, store.file(path))
    if not records and path != STRAY and not is_ours(data):
        found.foreign.add(path)
    elif damage:
        found.damaged[path] = damage
    else:
        found.stamps[path] = stamp_records(records, version)
    return found, replies_in(records) if with_replies else []
