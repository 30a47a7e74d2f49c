"""What a configuration says about its site. These values hold only what JSON can, so that they can be cached."""

import posixpath
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, TypedDict, TypeVar

from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.syntax import Syntax
from mdkc_action.readers.files import Files, within
from mdkc_action.readers.template_values import find
from mdkc_action.readers.values import Value
from mdkc_action.sites.context import Context
from mdkc_action.sites.exclusions import Exclusion, Hidden
from mdkc_action.sites.menus import Identity, MenuItem
from mdkc_action.sites.patterns import Patterns
from mdkc_action.sites.versions import Version

_PARTIAL = r"(?i)(?:^|/)_(?:(?:includes|partials|snippets)/|[^/]*\.mdx\Z)"
PARTIALS = {_PARTIAL: "it is named as a partial, which is shown only inside other pages"}

_T = TypeVar("_T")


class NavigationEntry(TypedDict, total=False):
    """What a site's navigation says about one page."""

    title: str
    route: str
    language: str | None
    version: str | None
    latest: bool
    hidden: str
    """Why the page is left out."""
    doubt: str
    """Why the page may be."""


@dataclass(frozen=True)
class PageSet:
    """The pages under one folder that share a language, a version and the start of their addresses."""

    folder: str
    prefix: str | None = ""
    """What comes between the site's address and a page's own route, with its last slash. None if it is unknown."""
    language: str | None = None
    version: str | None = None
    latest: bool = True
    suffix: str = ""
    """The end of each file's stem, such as `.fr`, where that is how a site tells its languages apart."""
    only: Patterns | None = None
    """Which files under the folder belong to the set, if not all of them."""
    exclusions: list[Exclusion] = field(default_factory=list)
    unlisted: str | None = None
    """Why a page that is not in the navigation is left out, if it is."""
    url: str | None = None
    """The address that stands in for the site's, for a language that has a host of its own."""
    group: str = ""
    """What a listing calls the set, if it stands beside the docs as a blog does."""
    options: Any = None
    """A `TypedDict` of the generator's own, which no other module reads."""


@dataclass(frozen=True)
class Site:
    """One generator's pages under one configuration."""

    generator: "Generator"
    root: str
    """The folder of the site's project."""
    docs_dir: str
    """The folder that the `docs_dir` setting would name."""
    page_sets: list[PageSet]
    """The first one has the pages that the site is mainly about."""
    url: str | None = None
    """The site's address, with its last slash."""
    base: str | None = ""
    """The path of that address, for a host that is learned elsewhere. None if it is unknown."""
    identity: Identity = field(default_factory=Identity)
    entries: dict[str, NavigationEntry] = field(default_factory=dict)
    """The navigation, by each page's path without its extension."""
    values: Any = None
    """What templates may ask for by name."""
    data_folder: str | None = None
    """Where the files are that hold more values."""
    notes: list[str] = field(default_factory=list)
    """What could not be learned from the configuration, for `doctor` to say."""
    name: str | None = None
    configuration: str | None = None
    """The file that the site was recognised by, or None if only settings declare it."""
    url_template: str | None = None
    template_url: str | None = None
    """What `{site_url}` stands for in the template, where a setting says."""
    part: str | None = None
    """Where settings describe only one folder of a site, that folder's path in its page set."""
    served_from: str = ""
    """The start of the routes that `url` already stands for, where settings give the address of one folder."""
    version_folders: dict[str, Version] = field(default_factory=dict)
    """The folders that each hold one version, where the generator itself knows of no versions."""


class PageFile(NamedTuple):
    """A file in a page set, as its generator's rules are given it."""

    path: str
    site: Site
    page_set: PageSet
    stem: str
    """The path under the set's folder, less its extension and the set's suffix."""
    front: Value = Value()
    """The front matter, over the defaults that the site gives the page."""
    text: str = ""

    @property
    def name(self) -> str:
        return posixpath.basename(self.stem)

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.stem)


class Traits(NamedTuple):
    """What is the same for every site of one generator."""

    usual_folders: tuple[str, ...] = ("",)
    """Where the pages are looked for when only settings declare the site."""
    static_folder: str = ""
    """The folder of a project that is copied to the site as it is, and so may hold a `CNAME` file."""
    not_pages: Mapping[str, str] = PARTIALS
    """Regular expressions for the paths in a page set that are never pages, each with the reason."""
    other_formats: tuple[str, ...] = ()
    """The extensions of the files besides Markdown that it makes pages of."""
    own_keys: tuple[str, ...] = ()
    """Keys of front matter that hide a page on any other site, and whose meaning here `hides` decides."""
    is_known: bool = True
    """False where no generator that we read builds the pages."""
    has_version_folders: bool = False
    """Whether it has no versions of its own, so that its sites keep them in plain folders."""
    navigation_names_files: bool = False
    """Whether each entry of the navigation names a source file, so that one with no file is a page that is missed."""
    links_name_files: bool = False
    """Whether a link with no extension, or with `.html`, names a page's file, and not an address."""
    links_start_at_base: bool = False
    """Whether a link that starts with a slash starts at the site's base path, and not at its host."""
    has_labels: bool = False
    """Whether a link may name a label that is on any page, in the place of an id on its own."""
    renames_files: bool = False
    """Whether its build gives pictures and other files addresses that cannot be known."""
    ignores_case: bool = False
    """Whether its templates ignore the case of a value's name."""
    yes_is_true: bool = False
    """Whether its YAML library reads `yes`, `no`, `on` and `off` as flags."""


def text_option(default: _T) -> _T:
    """Mark an option that bears on how pages are read, so that they are read again when it changes."""
    return field(default=default, metadata={"bears_on_text": True})


@dataclass(frozen=True)
class Generator:
    """A site generator with one site's options, which are a subclass's fields. The defaults are the generator's."""

    name: str = ""
    """The value of the `site` setting."""
    traits: ClassVar[Traits] = Traits()

    @classmethod
    def root(cls, path: str, files: Files) -> str | None:
        """Give the folder of the project that a file configures, or None if the file is for something else."""
        return posixpath.dirname(path)

    @classmethod
    def read(cls, path: str, root: str, files: Files) -> Site | None:
        """Read a configuration. Raises ConfigurationError or PatternError if it cannot be read."""
        return None

    @classmethod
    def declined(cls, path: str, files: Files) -> list[Exclusion]:
        """Give what a file leaves out although `root` says that it configures something else."""
        return []

    @classmethod
    def declare(cls, folder: str, files: Files) -> Site:
        """Describe a site that only settings declare."""
        return Site(cls(), folder, folder, [PageSet(folder)])

    def syntax(self) -> Syntax:
        return Syntax()

    def defaults(self, page: PageFile) -> dict[str, Any]:
        """Give the front matter that the site supplies where the page has none of its own."""
        return {}

    def entry(self, page: PageFile) -> NavigationEntry | None:
        """Give what the navigation says about a page."""
        return page.site.entries.get(posixpath.splitext(page.path)[0])

    def hides(self, page: PageFile) -> Iterable[Hidden]:
        """Give the reasons, besides its path, for which the generator leaves a page out at any time."""
        return ()

    def route(self, page: PageFile, prefix: str) -> str | None:
        """Give a page's address after the site's own, not yet percent-encoded, or None if it is unknown."""
        return prefix + page.stem + posixpath.splitext(page.path)[1]

    def file_route(self, file: PageFile) -> str | None:
        """Give the route of a file that is no page, such as a picture."""
        inner, prefix = within(file.path, file.page_set.folder), file.page_set.prefix
        return None if self.traits.renames_files or inner is None or prefix is None else prefix + inner

    def filler(self, context: Context) -> Filler:
        """Give what fills in a page's templates. Any site's MDX has expressions."""
        if "{" not in context.text and "import " not in context.text and "export " not in context.text:
            return Filler(context.variable)
        from mdkc_action.sites.mdx import MdxFiller

        return MdxFiller(context)

    def find_file(self, kind: str, name: str, page: PageFile, files: Files) -> str | None:
        """Find the tracked file that a template names. A name of the kind `file` is a path."""
        return files.first([name])

    def find_value(self, kind: str, keys: list[str], page: PageFile, files: Files) -> Any:
        """Find the value that a template names, or give ABSENT."""
        return find(self.defaults(page) if kind == "default" else page.site.values, keys)

    def menu(self, site: Site, page_set: PageSet, files: Files) -> Iterable[MenuItem]:
        """Give the menu of one page set. It is empty where folders and front matter alone give the order."""
        return ()
