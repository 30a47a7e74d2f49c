"""What `init` says about the repository's sites. It writes none of it down, since every run reads them afresh."""

from mdkc_action.pipeline.sites import find_sites
from mdkc_action.repo.source import FolderSource, GitSource
from mdkc_action.workspace import Workspace


def describe_sites(workspace: Workspace) -> list[str]:
    if workspace.settings.built:
        return [f"The built site in {workspace.settings.built} will be indexed. Run mdkc-index after each build."]
    repository = workspace.repository
    source = GitSource(repository, repository.staged_files()) if repository else FolderSource(workspace.root)
    sites = find_sites(source, workspace.settings)
    lines = [f"{fault.path}: {fault.cause}." for fault in sites.faults]
    for site in sites.sites:
        if site.configuration:
            address = f"published at {site.url}" if site.url else "whose address is not known. Set site_url for links"
            lines.append(f"Found a {site.generator.name} site in {site.configuration}, {address}.")
    if not lines and not sites.sites:
        return ["Found no docs site, so all Markdown will be indexed."]
    return [*lines, "To see which files are its pages, run mdkc-index doctor."]
