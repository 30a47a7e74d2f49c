"""`--replies-from`: take what an earlier index paid for, such as the one that a site has published."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from mdkc_action.cache.state import LocalState
from mdkc_action.enrich.reuse import replies_in
from mdkc_action.errors import MdkcError
from mdkc_action.index.download import Download, NoIndexAtUrl, unpacked
from mdkc_action.index.reader import export_to_file, open_store
from mdkc_action.index.record import Record, enrichments
from mdkc_action.index.validation import valid_record
from mdkc_action.publish.folder import INDEX_FILE
from mdkc_action.workspace import Workspace

_LONGEST_LINE = 20_000_000  # bytes


def take_replies(workspace: Workspace, source: str) -> str | None:
    """Add the replies to the journal. Gives a note if a URL has no index yet, as before a site's first build.

    Any other failure is an error, since going on would pay for everything again.
    """
    try:
        with TemporaryDirectory(prefix="mdkc-") as folder, LocalState(workspace.state_dir) as state:
            records = _records(_local_copy(source, Path(folder)))
            for _, page in groupby(records, lambda record: record["path"]):
                state.journal.add_missing(replies_in(page))
    except NoIndexAtUrl:
        return "--replies-from: no index is at that URL yet, so no replies were taken from it."
    except MdkcError as error:
        raise MdkcError(f"--replies-from: {error} To do without its replies, leave it out.") from None
    return None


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
