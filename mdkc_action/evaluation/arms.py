"""Other ways to index the same documents. None touches the real index, and none calls a model unasked."""

import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from mdkc_action.built.finished import FinishedDocument
from mdkc_action.cache.state import LocalState
from mdkc_action.chunking.assembly import chunk_document
from mdkc_action.chunking.chunk import Page
from mdkc_action.config.settings import Settings
from mdkc_action.errors import DocumentError, MdkcError, UnavailableError
from mdkc_action.evaluation import controls
from mdkc_action.index.reader import read_document
from mdkc_action.index.record import Record, enrichments, is_paid, wants_calls
from mdkc_action.pipeline.document import ParsedDocument, build_document, chunk_sizes
from mdkc_action.pipeline.plan import Options, make_plan
from mdkc_action.pipeline.records import Provenance
from mdkc_action.pipeline.report import Spend
from mdkc_action.sites.placement import Placement
from mdkc_action.update import update
from mdkc_action.workspace import Workspace

Documents = Iterator[tuple[str, list[Record]]]
_Cutter = Callable[["WholeDocument", Settings], list[Record]]

FREE = ("no-prefix", "section-path", "max-chars=1000", "windows-512c", "windows-256t", "paragraphs")
PAID = ("enriched", "merged")


class Paying(NamedTuple):
    """Leave to make calls."""

    options: Options
    report: Callable[[Spend], None]
    """Is told what each arm has spent, even one that then fails."""


def parse_arms(given: Sequence[str]) -> list[str]:
    """Each may be a list with commas, and "free" stands for every arm that needs no model."""
    typed = [name.strip() for names in given for name in names.split(",")]
    arms = [arm for name in typed for arm in (FREE if name == "free" else [name])]
    for arm in arms:
        if arm not in FREE + PAID and (_size_of(arm) or 0) < 50:
            known = ", ".join(FREE + PAID).replace("1000", "N (50 or more)")
            raise MdkcError(f"--arm: {arm!r} should be free, or one of {known}.")
    return list(dict.fromkeys(arms))


def build_arm(arm: str, workspace: Workspace, paying: Paying | None) -> Documents:
    """`paying` is None unless calls were asked for."""
    if arm in PAID:
        return _enriched(arm, workspace, paying)
    settings = replace(workspace.settings, merge_keys=False, consolidate_keys=False, contextual=False)
    if size := _size_of(arm):
        limits = {"min_chars": min(settings.min_chars, size), "max_block_chars": max(settings.max_block_chars, size)}
        settings = replace(settings, max_chars=size, **limits)  # type: ignore[arg-type]
    cutters: dict[str, _Cutter] = {
        "no-prefix": _without_prefix,
        "windows-512c": partial(cut_with, controls.character_windows),
        "windows-256t": partial(cut_with, controls.token_windows),
        "paragraphs": partial(cut_with, partial(controls.packed_paragraphs, max_chars=settings.max_chars)),
    }
    return _cut_documents(replace(workspace, settings=settings), cutters.get(arm, _header_led))


def _size_of(arm: str) -> int | None:
    return int(match[1]) if (match := re.fullmatch(r"max-chars=([0-9]{1,9})", arm)) else None


class WholeDocument(NamedTuple):
    parsed: ParsedDocument
    text: Callable[[], str]


def read_documents(workspace: Workspace) -> Iterator[WholeDocument]:
    """Give the documents that every arm cuts. A draft is in no arm."""
    has_no_build = not workspace.has_build() and workspace.has_built_index()
    documents = _from_records(workspace) if has_no_build else _from_origin(workspace)
    return (document for document in documents if document.parsed.page.chunks)


def _cut_documents(workspace: Workspace, cutter: _Cutter) -> Documents:
    for document in read_documents(workspace):
        yield document.parsed.provenance.path, cutter(document, workspace.settings)


def _from_origin(workspace: Workspace) -> Iterator[WholeDocument]:
    with LocalState(workspace.state_dir, read_only=True) as state:
        plan = make_plan(workspace, state, Options())
    for path in plan.documents:
        with suppress(DocumentError, UnavailableError):  # indexing has reported it
            yield WholeDocument(plan.origin.parse(path), partial(plan.origin.text, path))


def _from_records(workspace: Workspace) -> Iterator[WholeDocument]:
    """A built page's records hold all of its text, so it can be cut again with no build."""
    store, sizes = workspace.store(), chunk_sizes(workspace.settings)
    for path in sorted(store.versions()):
        if records := read_document(store, path):
            first, text = records[0], "".join(f"{record['text']}\n\n" for record in records)
            place = Placement(None, None, first["site"], first["language"], first["version"], first["latest"])
            chunks, has_title = chunk_document(FinishedDocument(text), "", sizes, None)
            title = "" if has_title else "".join(first["section_path"][:1])
            page = Page(chunks, first["metadata"], [], [], place, title)
            yield WholeDocument(ParsedDocument(page, Provenance(path, "", [], "", True), ("", False)), text.strip)


def _header_led(document: WholeDocument, settings: Settings) -> list[Record]:
    return build_document(document.parsed, settings)


def _without_prefix(document: WholeDocument, settings: Settings) -> list[Record]:
    page, provenance, _ = document.parsed
    return controls.bare_records(provenance.path, ((chunk.text, ()) for chunk in page.chunks))


def cut_with(split: Callable[[str], Iterator[str]], document: WholeDocument, settings: Settings) -> list[Record]:
    text = re.sub(r"\r\n?", "\n", document.text().removeprefix("\ufeff"))
    return controls.bare_records(document.parsed.provenance.path, ((piece, ()) for piece in split(text)))


def _enriched(arm: str, workspace: Workspace, paying: Paying | None) -> Documents:
    """An ordinary run on a copy of the index: it reuses what was paid for, and journals what it pays for."""
    merge = arm == "merged"
    settings = replace(
        workspace.settings,
        merge_keys=merge,
        consolidate_keys=merge and workspace.settings.consolidate_keys,
    )
    trial = replace(workspace, settings=settings, index=workspace.state_dir / "eval-index")
    with LocalState(workspace.state_dir) as state, state.lock("eval"):
        try:
            real, copy = workspace.store(), trial.store()
            for path in real.versions():
                copy.write(path, real.read(path))
            report = update(trial, paying.options if paying else Options(enrich=False))
            if paying:
                paying.report(report.spend)
            pending = total = 0
            for path in sorted(copy.versions()):
                records = read_document(copy, path)
                chunks = [chunk for record in records for chunk in enrichments(record)]
                pending, total = (
                    pending + sum(wants_calls(chunk) and not is_paid(chunk) for chunk in chunks),
                    total + len(chunks),
                )
                yield path, records
        finally:
            shutil.rmtree(trial.index, ignore_errors=True)
    if pending:  # a figure for a half-enriched index would pass for the real one
        causes = " ".join(str(note) for note in (report.problems + report.warnings)[:1])
        fix = causes if paying else "To make those calls, name a model and add --pay."
        raise MdkcError(f"--arm {arm}: {pending:,} of {total:,} chunks have no enrichment. {fix}".strip())
