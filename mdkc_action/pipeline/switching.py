"""Keeps the paid replies when an index goes from source files to the built site, or back."""

from contextlib import suppress
from functools import partial

from mdkc_action.cache.journal import Reply
from mdkc_action.cache.state import LocalState
from mdkc_action.errors import DocumentError, UnavailableError, page_errors
from mdkc_action.index.jsonl import parse_lines
from mdkc_action.index.layout import Store, is_built_page
from mdkc_action.index.record import Record
from mdkc_action.pipeline.origin import Origin
from mdkc_action.pipeline.plan import Plan, spread_for
from mdkc_action.repo.process import GitError


def carry_across(plan: Plan, state: LocalState) -> None:
    """Journal the replies of the other origin's documents, under the keys of the chunks that now hold their text."""
    old = [path for path in plan.orphans if is_built_page(path) != plan.is_built]
    paid = {path for path in old if path not in plan.stamps or plan.stamps[path].paid}
    if paid and not state.read_only:
        pairs = [pair for pair in plan.origin.successors(old).items() if pair[0] in paid]
        spread = spread_for(plan.options, state, plan.origin.weight)
        for replies in spread(partial(_carry_stored, plan.store, plan.origin), pairs):
            state.journal.add(replies)


def replies_for_successor(records: list[Record], origin: Origin, successor: str) -> list[Reply]:
    from mdkc_action.enrich.upgrade import Change, carry_over

    with suppress(DocumentError, UnavailableError), page_errors():
        return carry_over(records, origin.parse(successor).page, Change.ORIGIN)
    return []


def _carry_stored(store: Store, origin: Origin, pair: tuple[str, str]) -> list[Reply]:
    with suppress(GitError):
        return replies_for_successor(parse_lines(store.read(pair[0]), store.file(pair[0])).records, origin, pair[1])
    return []
