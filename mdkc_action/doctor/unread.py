"""Pages that a site may publish and that cannot be indexed, because of their format or because git lacks them."""

import posixpath
from collections.abc import Iterator

from mdkc_action.doctor.findings import Finding
from mdkc_action.markdown.source import is_markdown
from mdkc_action.pipeline.plan import Plan
from mdkc_action.repo.selection import select_documents

_FORMATS = {
    ".rst": "reStructuredText",
    ".ipynb": "a notebook",
    ".adoc": "AsciiDoc",
    ".asciidoc": "AsciiDoc",
    ".qmd": "Quarto",
    ".org": "Org",
}


def unread_pages(plan: Plan) -> Iterator[Finding]:
    sites, repository = plan.sites, plan.workspace.repository

    def could_be_pages(paths: list[str]) -> list[str]:
        """Judge each file as if it were Markdown."""
        as_markdown = {posixpath.splitext(path)[0] + ".md": path for path in paths}
        chosen = select_documents(as_markdown, plan.workspace.settings)
        return sorted(as_markdown[path] for path in chosen if not sites.hidden_by_path(path))

    for path in could_be_pages([path for path in plan.source.paths() if posixpath.splitext(path)[1] in _FORMATS]):
        yield Finding(
            path, f"it is {_FORMATS[posixpath.splitext(path)[1]]}, which is read only from the built site; set `built`"
        )
    untracked = could_be_pages(list(filter(is_markdown, plan.status.untracked)))
    yield from (Finding(path, "git does not track it; add it") for path in untracked)
    folders = sorted({page_set.folder or "." for site in sites.sites if site.name for page_set in site.page_sets})
    ignored = (
        could_be_pages(list(filter(is_markdown, repository.ignored_files(folders)))) if repository and folders else []
    )
    yield from (Finding(path, "git ignores it; add it in CI, with git add --force") for path in ignored)
    links = could_be_pages(list(filter(is_markdown, repository.symbolic_links()))) if repository else []
    yield from (Finding(path, "it is a symbolic link, which is never followed") for path in links)

    present = {posixpath.splitext(path)[0] for path in (*plan.source.paths(), *untracked, *ignored, *links)}
    folders_present = set(map(posixpath.dirname, present))
    for site in sites.sites:
        listed = site.entries if site.generator.traits.navigation_names_files else {}
        for stem in listed:
            if ":" not in stem and stem not in present and stem not in folders_present:
                yield Finding(stem, "the navigation lists it and git has no such file, so it may be generated")
