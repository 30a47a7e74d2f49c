"""`--replies-from`: take what an earlier index paid for, such as the one that a site has published."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from mdkc_action.cache.journal import Journal, Reply
from mdkc_action.cache.state import LocalState
from mdkc_action.enrich.reuse import replies_in
from mdkc_action.enrich.upgrade import Change, carry_over
from mdkc_action.errors import DocumentError, MdkcError, UnavailableError
from mdkc_action.index.download import Download, NoIndexAtUrl, unpacked
from mdkc_action.index.jsonl import encode, parse_lines
from mdkc_action.index.reader import export_to_file, open_store
from mdkc_action.index.record import CHUNKER, Record, enrichments
from mdkc_action.index.validation import valid_record
from mdkc_action.pipeline.plan import Options, Plan, make_plan
from mdkc_action.publish.folder import INDEX_FILE
from mdkc_action.publish.page import plain_address
from mdkc_action.workspace import Workspace

_LONGEST_LINE = 20_000_000  # bytes


def take_replies(workspace: Workspace, options: Options, source: str) -> str | None:
    """Add the replies to the journal. Gives a note if a URL has no index yet, as before a site's first build.

    Any other failure is an error, since going on would pay for everything again.
    """
    with TemporaryDirectory(prefix="mdkc-") as folder, LocalState(workspace.state_dir) as state:
        try:
            is_built = bool(workspace.built) and not options.from_source
            chunked_otherwise = _journal_replies(_local_copy(source, Path(folder)), state.journal, is_built)
        except NoIndexAtUrl:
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
    if re.match(r"(?i)https?://", source):
        Download(_index_url(source), file).refresh()
    elif Path(source).is_dir():
        export_to_file(open_store(Path(source)), file)
    elif Path(source).is_file():
        file = unpacked(Path(source), folder)
    else:
        raise MdkcError("that is no file, folder or http(s) URL.")
    return file


def _index_url(source: str) -> str:
    """A site's address, or that of its llms.txt, stands for the index that is published there."""
    try:
        url = urlsplit(source)
    except ValueError:
        raise MdkcError("that URL cannot be read.") from None
    if url.path.lower().endswith((".jsonl", ".gz")):
        return source
    return url._replace(path=f"{url.path.removesuffix('/llms.txt').rstrip('/')}/{INDEX_FILE}").geturl()


def _records(file: Path) -> Iterator[Record]:
    with file.open("rb") as stream:
        while line := stream.readline(_LONGEST_LINE):
            if not line.strip():
                continue
            if not (record := valid_record(line, "its index")):
                raise MdkcError("its index has a line that is not a record.")
            # A published record has no blob. Without one it would count as part of an unfinished merge, and nothing
            # would note which of the page's words its replies quote.
            record["source_blob"] = record["source_blob"] or "published"
            for chunk in enrichments(record):
                if chunk["enrichment_error"] == "":
                    chunk["enrichment_error"] = "the model refused it in an earlier build"
            yield record
