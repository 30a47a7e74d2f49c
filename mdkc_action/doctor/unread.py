"""Pages that a site may publish and that are not indexed, because git gives no file for them."""

import posixpath
from collections.abc import Iterable, Iterator

from mdkc_action.doctor.findings import Finding
from mdkc_action.pipeline.plan import Plan
from mdkc_action.repo.selection import select_documents
from mdkc_action.repo.source import GitSource


def untracked_pages(plan: Plan) -> Iterator[Finding]:
    sites, repository = plan.sites, plan.workspace.repository

    def could_be_pages(paths: Iterable[str]) -> list[str]:
        return sorted(
            path for path in select_documents(paths, plan.workspace.settings) if not sites.hidden_by_path(path)
        )

    yield from (Finding(path, "git does not track it; add it") for path in could_be_pages(plan.status.untracked))
    folders = sorted({page_set.folder or "." for site in sites.sites if site.name for page_set in site.page_sets})
    ignored = could_be_pages(repository.ignored_files(folders)) if repository and folders else []
    yield from (Finding(path, "git ignores it; add it in CI, with git add --force") for path in ignored)
    for link in plan.source.dead_links if isinstance(plan.source, GitSource) else ():
        if could_be_pages([link] if posixpath.splitext(link)[1] else [f"{link}/index.md"]):
            yield Finding(link, "it is a symbolic link that leads to no tracked page")
