"""Which files are a site's pages, where no configuration is read and no setting names their folder."""

from collections import Counter

from mdkc_action.markdown.source import is_markdown
from mdkc_action.readers.files import Files
from mdkc_action.sites.gaps import FORMATS
from mdkc_action.sites.patterns import EVERYTHING, Patterns

_DOCS_FOLDERS = ("docs", "doc", "documentation", "content")
_NOT_FOR_READERS = r"(?i)(?:^|/)_*(?:tests?|testdata|e2e|fixtures?|vendor|third[-_]?party)_*/|^(?:packages|crates)/"
_ABOUT_THE_REPOSITORY = r"(?:^|/)(?:CONTRIBUTING|CODE_OF_CONDUCT|SECURITY|LICEN[CS]E|MAINTAINERS|\w+_TEMPLATE)\.\w+\Z"
_FOR_AGENTS = r"(?:^|/)(?:AGENTS|CLAUDE|GEMINI|SKILL)\.md\Z"


def main_folder(files: Files) -> str | None:
    """A folder of a usual name is the site's if it has most of the documents, in whatever format."""
    formats = tuple(FORMATS)
    sizes = Counter(path.partition("/")[0] for path in files.under("") if is_markdown(path) or path.endswith(formats))
    return next((folder for folder in _DOCS_FOLDERS if 2 * sizes[folder] > sizes.total()), None)


def likely_pages(files: Files) -> Patterns:
    main = main_folder(files)
    pages = [(f"^{main}/", True)] if main else [*EVERYTHING, (_NOT_FOR_READERS, False), (_ABOUT_THE_REPOSITORY, False)]
    return [*pages, (_FOR_AGENTS, False)]
