"""A site whose configuration cannot be read keeps its records, but only those that still say what their sources say."""

from collections.abc import Mapping

import orjson

from mdkc_action.cache.stamps import Stamp
from mdkc_action.errors import DocumentError, UnavailableError, page_errors
from mdkc_action.markdown.source import normalise
from mdkc_action.readers.front_matter import read_front_matter
from mdkc_action.repo.source import Source, read_text
from mdkc_action.sites.context import noted_answer
from mdkc_action.sites.questions import answer
from mdkc_action.sites.registry import generator_class
from mdkc_action.sites.site_map import SiteMap


def outdated_pages(documents: list[str], stamps: Mapping[str, Stamp], source: Source, sites: SiteMap) -> set[str]:
    """Find the pages that cannot be built again, and whose records may hold text that has been withdrawn."""
    frozen = [path for path in documents if path in stamps and sites.is_unreadable(path)]
    return {path for path in frozen if _is_outdated(path, stamps[path], source, sites)}


def _is_outdated(path: str, stamp: Stamp, source: Source, sites: SiteMap) -> bool:
    blobs = {path: stamp.source_blob} | {include["path"]: include["blob"] for include in stamp.includes}
    uses = orjson.loads(stamp.uses or "{}")
    try:
        with page_errors():
            front = read_front_matter(normalise(read_text(source, path) or ""))
            return (
                any(source.blob(file) != blob for file, blob in blobs.items())
                or (stamp.changes_at is not None and stamp.changes_at <= sites.now.timestamp())
                or sites.hides_itself(path, front)
                or any(_has_changed(path, question, noted, sites) for question, noted in uses.items())
            )
    except DocumentError:
        return True
    except UnavailableError:
        return False


def _has_changed(path: str, question: str, noted: str | None, sites: SiteMap) -> bool:
    """Ask again what needs no configuration: the `variables` setting, and data files in their usual folder."""
    kind, page = question.partition(" ")[0], sites.page_at(path)
    if kind == "data":
        places = [generator_class(fault.generator).declare(fault.root, sites.files) for fault in sites.faults]
        answers = [answer(sites, page._replace(site=site), question) for site in places]
        return noted not in [noted_answer(one) for one in answers]
    if kind not in ("variable", "value"):
        return False
    given = noted_answer(answer(sites, page, question.replace(kind, "variable", 1)))
    return given != noted and (kind == "variable" or given is not None)
