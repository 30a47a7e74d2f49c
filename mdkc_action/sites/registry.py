"""Every generator that is known. Its module is imported only for a repository that has one of its files."""

from dataclasses import replace
from importlib import import_module
from typing import Any

from mdkc_action.readers.data import data_names
from mdkc_action.readers.javascript import script_names
from mdkc_action.sites.exclusions import Exclusion
from mdkc_action.sites.menus import Identity
from mdkc_action.sites.model import Generator, PageSet, Site

# Each generator's class, and the names of the files that may configure a site, with the one that wins first.
# Of two sites with the same folder of pages, the one listed first has them. GitBook and Jekyll come late, because their
# files are often left behind when a site moves to another generator.
GENERATORS: dict[str, tuple[str, tuple[str, ...]]] = {
    "docusaurus": ("docusaurus.Docusaurus", script_names("docusaurus.config")),
    "starlight": ("starlight.Starlight", script_names("astro.config")),
    "vitepress": ("vitepress.VitePress", script_names("config", "index")),
    "rspress": ("rspress.Rspress", script_names("rspress.config")),
    "fumadocs": ("fumadocs.Fumadocs", script_names("source.config", "source")),
    "nextra": ("nextra.Nextra", script_names("next.config")),
    "mintlify": ("mintlify.Mintlify", ("docs.json", "mint.json")),
    "mkdocs": ("mkdocs.MkDocs", ("mkdocs.yml", "mkdocs.yaml", "zensical.toml")),
    "hugo": ("hugo.Hugo", data_names("hugo", "config")),
    "sphinx": ("sphinx.Sphinx", ("conf.py",)),
    "mdbook": ("mdbook.MdBook", ("book.toml",)),
    "docfx": ("docfx.DocFX", ("docfx.json",)),
    "vuepress": ("vuepress.VuePress", (*script_names("vuepress.config", "config"), "config.yml", "config.toml")),
    "gitbook": ("gitbook.GitBook", ("gitbook-docs.yaml", "docs.yaml", ".gitbook.yaml", ".gitbook.yml", "SUMMARY.md")),
    "jekyll": ("jekyll.Jekyll", ("_config.yml", "_config.yaml", "_config.toml")),
    "github": ("plain.GitHub", ()),
    "": ("plain.Plain", ()),
}


def generator_class(name: str) -> type[Generator]:
    module, _, class_name = GENERATORS[name][0].partition(".")
    found: type[Generator] = getattr(import_module(f"mdkc_action.sites.generators.{module}"), class_name)
    return found


def site_from_json(data: dict[str, Any]) -> Site:
    page_sets = [
        PageSet(**page_set | {"exclusions": [Exclusion(**exclusion) for exclusion in page_set["exclusions"]]})
        for page_set in data["page_sets"]
    ]
    generator = generator_class(data["generator"]["name"])(**data["generator"])
    return replace(Site(**data), generator=generator, page_sets=page_sets, identity=Identity(**data["identity"]))
