"""Work out what each stale document's records should become, with what is already known and no call."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from mdkc_action.cache.journal import Journal, Reply
from mdkc_action.cache.stamps import NO_RECORDS, Stamp, pack_uses, stamp_records
from mdkc_action.cache.state import LocalState
from mdkc_action.enrich.reuse import KnownReplies, newest_first, replies_in
from mdkc_action.errors import DocumentError, UnavailableError, page_errors
from mdkc_action.index.jsonl import encode, parse_lines
from mdkc_action.index.record import CHUNKER, Record
from mdkc_action.pipeline.document import ParsedDocument, build_document
from mdkc_action.pipeline.history import carried_replies, merge_base_replies
from mdkc_action.pipeline.origin import ParsedDocuments
from mdkc_action.pipeline.plan import Options, Plan, spread_for
from mdkc_action.pipeline.records import agreed_records
from mdkc_action.repo.process import GitError


class Built(NamedTuple):
    path: str
    data: bytes | None
    """The new records, empty to remove the old ones, or None to leave those as they are."""
    stamp: Stamp | None = None
    """None for a document that the next run must try again."""
    problem: str | None = None
    warnings: Sequence[str] = ()
    carried: Sequence[Reply] = ()
    """Replies that have come under a new key."""
    parsed: ParsedDocument | None = None
    """Given for a document that is about to be enriched, so that it need not be parsed again."""


def build_documents(
    plan: Plan, documents: Collection[str], parsed: ParsedDocuments, state: LocalState
) -> Iterator[Built]:
    """They are built as they are asked for, so that memory does not grow with their number."""
    options, paths = plan.options, [path for path in plan.documents if path in documents]
    if not paths:
        return
    # A worker that is spawned gets a copy of the plan, and the caller's functions cannot be copied.
    plain = plan._replace(options=Options(enrich=options.enrich, re_enrich=options.re_enrich))
    builder = _Builder(plain, state.journal if state.journal.size() else None, merge_base_replies(plan), parsed)
    for done, built in enumerate(spread_for(options, state, plan.origin.weight)(builder.build, paths), 1):
        if built.parsed:
            parsed.hold(built.parsed)
        options.progress("Indexing", done, len(paths))
        yield built


class _Builder(NamedTuple):
    plan: Plan
    journal: Journal | None
    """None when it is empty."""
    merge_base: Collection[bytes]
    """The identities of the replies in the base of an unresolved merge."""
    parsed: ParsedDocuments

    def build(self, path: str) -> Built:
        if path in self.plan.foreign:
            problem = f"{self.plan.store.file(path)} is not an index file, so it was left alone. Move it away."
            return Built(path, None, problem=problem)
        try:
            with page_errors():
                return self._build(path)
        except DocumentError as error:  # the same edit may also have hidden the page, or taken a secret out
            return Built(path, b"", problem=f"{error}; it is left out of the index until then.")
        except GitError as error:
            return Built(path, None, problem=f"git cannot give its records ({error}). Go online, and run mdkc-index.")
        except UnavailableError as error:
            kept = "; its earlier chunks were kept" if path in self.plan.indexed else ""
            return Built(path, self._repaired(path) if path in self.plan.damaged else None, problem=f"{error}{kept}.")

    def _build(self, path: str) -> Built:
        plan, options, settings = self.plan, self.plan.options, self.plan.workspace.settings
        parsed = self.parsed.get(path, plan.origin)
        if parsed.page.chunks and (refusal := plan.store.refusal(path)):
            raise DocumentError(refusal)

        old = plan.store.read(path) if path in plan.indexed else b""
        old_records = parse_lines(old, plan.store.file(path)).records
        own = newest_first(replies_in(old_records), self.merge_base)
        is_older = own and old_records[0]["chunker"] < CHUNKER
        carried = carried_replies(old_records, parsed) if is_older else []
        known = KnownReplies(carried + own, self.journal, settings.model if options.re_enrich else None)
        records = build_document(parsed, settings, known)

        _, source_blob, includes, fingerprint, _ = parsed.provenance
        empty = Stamp(NO_RECORDS, source_blob, includes, CHUNKER, fingerprint)
        empty = empty._replace(
            uses=pack_uses(parsed.page.uses), withheld=len(parsed.page.withheld), gap=parsed.page.gap
        )
        stamp = stamp_records(records, NO_RECORDS) if records else empty
        stamp = plan.origin.stamp(stamp, parsed)
        data = encode(records)
        is_same = bool(data) and data == old
        will_enrich = settings.model and options.enrich and (options.re_enrich or stamp.pending(settings))
        held = parsed if will_enrich else None
        return Built(path, None if is_same else data, stamp, None, parsed.page.warnings, carried, held)

    def _repaired(self, path: str) -> bytes:
        """With no source to rebuild from, a damaged file still has to become a valid one."""
        sides: dict[str, list[Record]] = {}
        for record in parse_lines(self.plan.store.read(path), self.plan.store.file(path)).records:
            sides.setdefault(record["source_blob"], []).append(record)
        return encode(agreed_records(list(sides.values()), [], path)) if sides else b""
