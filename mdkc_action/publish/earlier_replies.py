"""`--replies-from`: take what an earlier index paid for, such as the one that a site has published."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from mdkc_action.cache.journal import Journal, Reply
from mdkc_action.cache.state import LocalState
from mdkc_action.enrich.reuse import replies_in
from mdkc_action.enrich.upgrade import Change, carry_over
from mdkc_action.errors import DocumentError, MdkcError, UnavailableError
from mdkc_action.index.jsonl import encode, parse_lines
from mdkc_action.index.reader import export_to_file, open_store
from mdkc_action.index.record import CHUNKER, Record, enrichments
from mdkc_action.pipeline.plan import Options, Plan, make_plan
from mdkc_action.publish.page import plain_address
from mdkc_action.remote.addresses import index_url, is_url
from mdkc_action.remote.download import NothingAtUrlError, download
from mdkc_action.remote.unpacking import records_in
from mdkc_action.workspace import Workspace


def take_replies(workspace: Workspace, options: Options, source: str) -> str | None:
    """Add the replies to the journal. Gives a note if a URL has no index yet, as before a site's first build.

    Any other failure is an error, since going on would pay for everything again.
    """
    with TemporaryDirectory(prefix="mdkc-") as folder, LocalState(workspace.state_dir) as state:
        try:
            is_built = bool(workspace.built) and not options.from_source
            chunked_otherwise = _journal_replies(_local_copy(source, Path(folder)), state.journal, is_built)
        except NothingAtUrlError:
            return "--replies-from: no index is at that URL yet, so no replies were taken from it."
        except MdkcError as error:
            raise MdkcError(f"--replies-from: {error} To do without its replies, leave it out.") from None
        if chunked_otherwise:
            state.journal.add_missing(list(_carried(chunked_otherwise, make_plan(workspace, state, options))))
    return None


def _journal_replies(file: Path, journal: Journal, is_built: bool) -> dict[str, bytes]:
    """Gives, by its address, the records of each paid page that this run would not chunk in the same way."""
    chunked_otherwise = {}
    for _, page in groupby(_records(file), lambda record: record["path"]):
        records = list(page)
        first, replies = records[0], replies_in(records)
        journal.add_missing(replies)
        if replies and first["url"] and (first["chunker"] < CHUNKER or first["built"] != is_built):
            chunked_otherwise[plain_address(first["url"])] = encode(records)
    return chunked_otherwise


def _carried(pages: dict[str, bytes], plan: Plan) -> Iterator[Reply]:
    """Move the replies of pages that were chunked in another way to the chunks now at the same address."""
    for path in plan.documents:
        with suppress(DocumentError, UnavailableError):
            page = plan.origin.parse(path).page
            if page.chunks and (earlier := pages.get(plain_address(page.placement.url or ""))):
                records = parse_lines(earlier, "its index").records
                change = Change.CHUNKER_AND_EDIT if records[0]["built"] == plan.is_built else Change.ORIGIN
                yield from carry_over(records, page, change)


def _local_copy(source: str, folder: Path) -> Path:
    file = folder / "index.jsonl"
    if is_url(source):
        download(index_url(source), file)
    elif Path(source).is_dir():
        export_to_file(open_store(Path(source)), file)
    elif Path(source).is_file():
        file = Path(source)
    else:
        raise MdkcError("that is no file, folder or http(s) URL.")
    return file


def _records(file: Path) -> Iterator[Record]:
    for record in records_in(file):
        # A published record has no blob. Without one it would count as part of an unfinished merge, and nothing
        # would note which of the page's words its replies quote.
        record["source_blob"] = record["source_blob"] or "published"
        for chunk in enrichments(record):
            if chunk["enrichment_error"] == "":
                chunk["enrichment_error"] = "the model refused it in an earlier build"
        yield record
