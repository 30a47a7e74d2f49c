"""The interface that each generator's module fills in."""

import posixpath
from typing import Any

from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.syntax import MakeAnchors, Syntax
from mdkc_action.readers.data import read_file
from mdkc_action.readers.files import Files, within
from mdkc_action.readers.menus import Item, read_sidebars
from mdkc_action.readers.values import Value
from mdkc_action.sites.context import Context
from mdkc_action.sites.model import Entry, Exclusion, Hidden, Page, PageSet, Period, Site

PUBLISHING_VARIANTS = tuple(mark + word for word in ("prod", "production", "public") for mark in ".-_")
"""What comes before the extension in the name of a second configuration, with which the public site is built."""


class Generator:
    """The rules of one site generator. Each subclass overrides what its generator does differently."""

    name = ""
    """The value of the `site` setting."""
    configuration_names: tuple[str, ...] = ()
    """The names of the files that may configure a site, with the one that takes precedence first."""
    usual_folders: tuple[str, ...] = ("",)
    """Where the pages are looked for when only settings declare the site."""
    markdown = Syntax()
    static_folders: tuple[str, ...] = ()
    """The folders of a project that are copied to the site as they are, and so may hold a `CNAME` file."""
    has_partials = True
    """Whether a file that is named like a partial, such as `_note.mdx`, is one."""
    navigation_names_files = False
    """Whether each entry of the navigation names a source file, so that one with no file is a page that is missed."""
    resolves_fragments = False
    """Whether the fragment of a link may be a name that the generator looks up, and need not be an id on the page."""
    has_every_page = False
    """Whether Markdown files outside the site's folder are still documents, as they are where there is no site."""
    front_keys: tuple[str, ...] = ()
    """The keys of front matter that these rules read, besides `title`, `slug`, `id`, `url` and `permalink`."""
    has_lower_keys = False
    """Whether its templates ignore the case of a value's name."""
    yes_is_true = False
    """Whether its YAML library reads `yes`, `no`, `on` and `off` as flags."""
    links_name_files = False
    """Whether a link with no extension, or with `.html`, names a page's file, and not an address."""
    links_start_at_base = False
    """Whether a link that starts with a slash starts at the site's base path, and not at its host."""
    renames_files = False
    """Whether its build gives pictures and other files addresses that cannot be known."""
    has_version_folders = False
    """Whether it has no versions of its own, so that its sites keep them in plain folders."""
    has_name_in_configuration = True
    """Whether the file that a site is recognised by may hold its name and its menus."""

    def root(self, path: str, files: Files) -> str | None:
        """Give the folder of the project that a file configures, or None if the file is for something else."""
        return posixpath.dirname(path)

    def read(self, path: str, root: str, files: Files) -> Site | None:
        """Read a configuration. Raises ConfigurationError or PatternError if it cannot be read."""
        return None

    def declined(self, path: str, files: Files) -> list[Exclusion]:
        """Give what a file leaves out although `root` says that it configures something else."""
        return []

    def declare(self, folder: str, files: Files) -> Site:
        """Describe a site that only settings declare, with the generator's defaults."""
        return Site(self.name, folder, folder, [PageSet(folder)])

    def anchors(self, style: str) -> MakeAnchors:
        """Give what makes a page's heading ids, in a style that `read` named for the site."""
        return self.markdown.anchors

    def entry(self, page: Page) -> Entry | None:
        """Give what the navigation says about a page."""
        return page.site.entries.get(posixpath.splitext(page.path)[0])

    def defaults(self, page: Page) -> dict[str, Any]:
        """Give the front matter that the site supplies where the page has none of its own."""
        return {}

    def hides(self, page: Page) -> Hidden | None:
        """Say why the generator leaves a page out, if it does so for more than its path."""
        return None

    def period(self, page: Page) -> Period:
        return Period()

    def route(self, page: Page, prefix: str) -> str | None:
        """Give a page's address after the site's own, not yet percent-encoded, or None if it is unknown."""
        return prefix + page.stem + posixpath.splitext(page.path)[1]

    def file_route(self, file: Page) -> str | None:
        """Give the route of a file that is no page, such as a picture."""
        inner, prefix = within(file.path, file.page_set.folder), file.page_set.prefix
        return None if self.renames_files or inner is None or prefix is None else prefix + inner

    def read_templates(self, path: str, site: Site, files: Files) -> dict[str, Any]:
        """Read what `Site.templates` holds from the configuration."""
        return {}

    def filler(self, context: Context) -> Filler:
        """Give what fills in a page's templates. Any site's MDX has expressions."""
        if "{" not in context.page.text and "import " not in context.page.text and "export " not in context.page.text:
            return Filler(context.variable)
        from mdkc_action.sites.templates.mdx import MdxFiller

        return MdxFiller(context)

    def find_file(self, page: Page, question: str, files: Files) -> str | None:
        """Find the tracked file that a template names. The question is a kind of name, a space and the name."""
        return files.first([question.removeprefix("path ")])

    def name_and_menus(self, path: str, site: Site, files: Files) -> Value:
        """Give the part of the configuration that holds the site's name and its navigation."""
        return read_file(path, site.root, files) if self.has_name_in_configuration else Value()

    def menu(self, site: Site, page_set: PageSet, config: Value, files: Files) -> list[Item]:
        """Give the menu of one page set. It is empty where folders and front matter alone give the order."""
        return read_sidebars(config.find("sidebar"))
