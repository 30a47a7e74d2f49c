"""Compare the documents with the index. Content decides what is stale, never a commit range."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from mdkc_action.cache.journal import Reply
from mdkc_action.cache.stamps import Stamp, StampCache, stamp_records
from mdkc_action.cache.state import LocalState
from mdkc_action.enrich.reuse import replies_in
from mdkc_action.errors import MdkcError
from mdkc_action.index.jsonl import is_ours, parse_document
from mdkc_action.index.layout import Store, is_index_file
from mdkc_action.index.record import CHUNKER
from mdkc_action.index.single import STRAY
from mdkc_action.messages import Progress, no_progress
from mdkc_action.parallel import map_on_cores
from mdkc_action.pipeline.document import ParsedDocuments
from mdkc_action.pipeline.report import Spend
from mdkc_action.pipeline.sites import find_sites
from mdkc_action.pipeline.staleness import find_stale
from mdkc_action.repo.git import Status
from mdkc_action.repo.process import GitError
from mdkc_action.repo.selection import Shard, matcher, refuse_missed_exclusions, select_documents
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
    sites: SiteMap
    status: Status
    store: Store
    documents: list[str]
    """The Markdown files that this run is about, with those that turn out to be no pages."""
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


def make_plan(workspace: Workspace, state: LocalState, options: Options, parsed: ParsedDocuments | None = None) -> Plan:
    """Afterwards, everything that the index holds of paid enrichment is in the journal too."""
    started = time.monotonic()
    finish_status = workspace.repository.start_status() if workspace.repository else None
    store = workspace.store()  # the index is read while git walks the tree
    versions = store.versions()
    stamps = StampCache(state.database, store).load(versions)
    read = _read_unstamped(store, {path: versions[path] for path in versions.keys() - stamps.keys()}, state, options)
    stamps |= read.stamps
    indexed = {path: version for path, version in versions.items() if path not in read.foreign}

    source, status = _open_source(workspace, finish_status, options.staged)
    selected = select_documents(source.paths(), workspace.settings)
    refuse_missed_exclusions(source, selected, workspace.settings)
    in_scope = _scope(options)
    documents = sorted(filter(in_scope, selected) if options.only or options.shard else selected)
    sites = find_sites(source, workspace.settings, state.database, stamps)
    if sites.faults:
        from mdkc_action.pipeline.frozen import outdated_pages

        outdated = outdated_pages(documents, stamps, source, sites) | set(filter(sites.is_held, read.damaged))
        documents = [path for path in documents if path not in outdated]

    spread = partial(map_on_cores, allowed=options.all_cores, before_fork=state.database.close)
    reasons, confirmed, sites = find_stale(
        selected, stamps, source, workspace.settings, sites, parsed or ParsedDocuments(), spread
    )
    StampCache(state.database, store).save(confirmed)
    stamps |= confirmed
    if options.rebuild:
        asked = [path for path in documents if path in stamps and stamps[path].chunker <= CHUNKER]
        reasons = {path: "asked for" for path in asked if not sites.is_held(path)} | reasons
    wanted = set(documents)
    stale = {
        path: reason
        for path, reason in sorted((reasons | read.damaged).items())
        if path in wanted and (path not in read.unavailable or path in status.versions)
    }
    orphans = sorted(path for path in indexed.keys() - wanted - read.unavailable if path == STRAY or in_scope(path))
    _refuse_unlisted(orphans, workspace, source)
    return Plan(
        workspace,
        options,
        source,
        sites,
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


def open_source(workspace: Workspace) -> Source:
    """Give the files as a plain run would read them."""
    finish_status = workspace.repository.start_status() if workspace.repository else None
    return _open_source(workspace, finish_status, staged=False)[0]


def _open_source(
    workspace: Workspace, finish_status: Callable[[], Status] | None, staged: bool
) -> tuple[Source, Status]:
    repository, index = workspace.repository, workspace.index_in_repository or ""
    if not (repository and finish_status):
        return FolderSource(workspace.root), Status([], [], {}, [], {})
    files, status = repository.staged_files(), finish_status()
    if staged:
        return GitSource(repository, files, status.unmerged), status
    edited = [path for path in status.edited if not is_index_file(path, index)]
    return working_tree(repository, files, status, edited), status


def _scope(options: Options) -> Callable[[str], bool]:
    chosen, shard = matcher(options.only, "--only"), options.shard
    return lambda path: (not options.only or chosen(path)) and (not shard or shard.owns(path))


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
