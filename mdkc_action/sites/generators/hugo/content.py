"""Hugo's tree of content: the folders that are mounted in it, its bundles, and the front matter that cascades."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple, TypedDict

from mdkc_action.errors import DocumentError
from mdkc_action.markdown.source import normalise
from mdkc_action.readers.files import ConfigurationError, Files, ancestors, join, within
from mdkc_action.readers.front_matter import read_front_matter
from mdkc_action.readers.values import Value, as_template_values, merged, with_lower_keys
from mdkc_action.sites.exclusions import Exclusion, excluded_by
from mdkc_action.sites.generators.hugo.configuration import ContentTree, PageMatcher
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.model import PageFile, PageSet
from mdkc_action.sites.patterns import EVERYTHING, Patterns, all_but, chooses, globs, regexes
from mdkc_action.sites.routes import as_prefix, public_url
from mdkc_action.sites.versions import version_order


class MountOptions(TypedDict):
    """The options of a page set, which is one mount in one language."""

    code: str
    target: str
    permalinks: list[tuple[PageMatcher, str]]


def mount_of(page_set: PageSet) -> MountOptions:
    found: MountOptions = page_set.options
    return found


class _Mount(NamedTuple):
    source: str
    target: str
    """The folder under `content` where the source appears."""
    language: str
    version: str
    options: Value


def page_sets(config: Value, root: str, files: Files) -> list[PageSet]:
    """Give a page set for each mount, and one more for each language that a file's name may end with."""
    default = (config["defaultcontentlanguage"].text() or "en").lower()
    languages = {default: Value()} | config["languages"].entries()
    found = []
    for mount in _mounts(config, root, default, languages, files):
        plain = _page_set(config, mount, mount.language, default)
        found.append(plain)
        found += [replace(_page_set(config, mount, code, default), suffix=f".{code}") for code in languages]
    return found


def _mounts(config: Value, root: str, default: str, languages: dict[str, Value], files: Files) -> list[_Mount]:
    mounts = []
    for item in config["module"]["mounts"].items():
        source, target = item["source"].path(root), within(join(item["target"].text() or "").lstrip("/"), "content")
        named = [code.lower() for code in (item["lang"] | item["sites"]["matrix"]["languages"]).texts()]
        language = default if default in named else next((code for code in named if code in languages), default)
        versions = globs(item["sites"]["matrix"]["versions"].texts() or ["*"], ignore_case=True, with_contents=False)
        version = next((name for name in _versions(config) if chooses(versions, name)), _versions(config)[0])
        if source is not None and target is not None:
            mounts.append(_Mount(source, target, language, version, item))
    if not mounts:
        sources = {
            code: (item["contentdir"] | config["contentdir"]).path(root, "content") or ""
            for code, item in languages.items()
        }
        # Where each language has a folder that nothing here mounts, a module or the build mounts it.
        if (
            len(languages) > 1
            and len(set(sources.values())) == 1
            and files.has_markdown(join(sources[default], default))
        ):
            sources = {code: join(source, code) for code, source in sources.items()}
        mounts = [_Mount(source, "", code, _versions(config)[0], Value()) for code, source in sources.items()]
    # A folder that is mounted again for another language stands in for missing translations, and is no translation.
    own: list[_Mount] = []
    for mount in sorted(mounts, key=lambda mount: (mount.language != default, mount.target != "")):
        places = [within(mount.source, earlier.source) for earlier in own if earlier.language != mount.language]
        if mount.target not in places:
            own.append(mount)
    return own


def _versions(config: Value) -> list[str]:
    """List a site's own versions with the default one first. Unless it is named, that is the lightest and highest."""
    listed, default = config["versions"].entries(), (config["defaultcontentversion"].text() or "").lower()
    names = sorted(listed, key=version_order, reverse=True)
    names.sort(key=lambda name: (name != default, (listed[name]["weight"].text() or "z").rjust(9)))
    return names or [default or "v1.0.0"]


def _page_set(config: Value, mount: _Mount, code: str, default: str) -> PageSet:
    language = config["languages"][code]
    host = public_url(language["baseurl"])
    is_at_root = host or (code == default and not config["defaultcontentlanguageinsubdir"].flag())
    written = (language["locale"] | language["languagecode"]).text()
    if code == default and not language.is_set:
        written = (config["locale"] | config["languagecode"]).text()
    is_said = language.is_set or config["defaultcontentlanguage"].is_set
    exclusions = excluded_by("ignoreFiles", config["ignorefiles"], "", _absolute_regexes) + _mount_exclusions(mount)
    permalinks = merged(config["permalinks"].raw, (language["permalinks"] | config["permalinks"]).raw)
    if language["disabled"].flag() or code in config["disablelanguages"].texts():
        exclusions.append(Exclusion("", EVERYTHING, "its language is disabled"))
    if not is_for_role(mount.options["sites"], default_role(config)):
        exclusions.append(Exclusion("", EVERYTHING, "its folder is mounted only for other roles than the default one"))
    is_latest = mount.version == _versions(config)[0]
    role = default_role(config) if config["defaultcontentroleinsubdir"].flag() else ""
    version = "" if is_latest and not config["defaultcontentversioninsubdir"].flag() else mount.version
    return PageSet(
        mount.source,
        as_prefix(role, version, "" if is_at_root else code),
        language_tag(written, code if is_said else None),
        mount.version if config["versions"].is_set else None,
        is_latest,
        exclusions=exclusions,
        url=host,
        options=MountOptions(code=code, target=mount.target, permalinks=list(_permalinks(permalinks))),
    )


def _absolute_regexes(patterns: list[str]) -> Patterns:
    """Hugo searches a file's absolute path, where even the first folder of the repository follows a slash."""
    return regexes(f"(?:^|/){pattern[1:]}" if pattern.startswith("/") else pattern for pattern in patterns)


def _mount_exclusions(mount: _Mount) -> list[Exclusion]:
    listed = mount.options["files"].texts()
    excluded = mount.options["excludefiles"].texts() + [item[1:].strip() for item in listed if item.startswith("!")]
    included = mount.options["includefiles"].texts() + [item for item in listed if not item.startswith("!")]
    patterns = (all_but(_globs(included)) if included else []) + _globs(excluded)
    return [Exclusion(mount.source, patterns, "its folder's mount leaves it out", is_stated=True)] if patterns else []


def _globs(patterns: list[str]) -> Patterns:
    """In Hugo's globs `**` matches slashes wherever it stands."""
    return globs((item.replace("**.", "**/*.") for item in patterns), ignore_case=True)


def _permalinks(listed: Any) -> Iterator[tuple[PageMatcher, str]]:
    """Yield each permalink pattern with the pages that it is for. Of those that fit a page, the first applies."""
    if isinstance(listed, list):
        for item in Value(listed).items():
            yield _matcher(item["target"]), item["pattern"].text() or ""
        return
    for key, value in Value(listed).entries().items():
        kind, patterns = (key, value.entries()) if isinstance(value.raw, dict) else ("{page,term}", {key: value})
        for section, pattern in patterns.items():
            paths = [("^[^/]*\\Z", True)] if section == "/" else globs([section], ignore_case=True)
            yield PageMatcher(paths=paths, kinds=globs([kind]), languages=None), pattern.text() or ""


def _matcher(target: Value) -> PageMatcher:
    """Translate a page matcher. Unlike other globs, its path does not choose what is under the folder that it names."""
    paths = [path.replace("{/", "{").replace(",/", ",") for path in target["path"].texts()]
    languages = (target["lang"] | target["sites"]["matrix"]["languages"]).texts()
    return {
        "paths": globs(paths, ignore_case=True, with_contents=False) if paths else None,
        "kinds": globs(target["kind"].texts()) or None,
        "languages": globs(languages) or None,
    }


def fits(matcher: PageMatcher, page: PageFile, tree: ContentTree) -> bool:
    """Say whether a page is among those that a cascade or a permalink pattern is for."""
    choices = matcher["paths"], matcher["kinds"], matcher["languages"]
    facts = logical_path(page), kind(page, tree), mount_of(page.page_set)["code"]
    return all(patterns is None or chooses(patterns, fact) for patterns, fact in zip(choices, facts, strict=True))


def content_stem(page: PageFile) -> str:
    """Give a page's stem in the tree of content. A mount may be of a single file."""
    target = mount_of(page.page_set)["target"]
    return posixpath.splitext(target)[0] if page.path == page.page_set.folder else join(target, page.stem)


def logical_path(page: PageFile) -> str:
    folder, name = posixpath.split(stem := content_stem(page))
    return folder if name.lower() in ("index", "_index") else stem


def kind(page: PageFile, tree: ContentTree) -> str:
    top, _, rest = logical_path(page).partition("/")
    if not top:
        return "home"
    if not content_stem(page).lower().endswith("/_index"):
        return "page"
    return "section" if top not in tree["taxonomies"] else "term" if rest else "taxonomy"


def read_tree(config: Value, page_sets: list[PageSet], files: Files) -> ContentTree:
    taxonomies = [name.text() or "" for name in config["taxonomies"].entries().values()]
    taxonomies = taxonomies if config["taxonomies"].is_set else ["tags", "categories"]
    tree = ContentTree(taxonomies=taxonomies, bundles={}, sections={}, cascades={})
    plain = [page_set for page_set in page_sets if not page_set.suffix]
    suffixes = dict.fromkeys(page_set.suffix for page_set in page_sets)
    names = [f"{stem}{suffix}.md" for stem in ("index", "Index", "_index", "_Index") for suffix in suffixes]
    for page_set in plain:
        for path in files.named(page_set.folder, *names):
            if any(len(other.folder) > len(page_set.folder) and within(path, other.folder) for other in plain):
                continue
            folder = join(mount_of(page_set)["target"], posixpath.dirname(within(path, page_set.folder) or ""))
            stem, _, suffix = posixpath.basename(path).removesuffix(".md").partition(".")
            code = suffix or mount_of(page_set)["code"]
            if stem.startswith("_"):
                tree["sections"].setdefault(folder, []).append(code)
                if found := _cascades(_front_cascade(path, files)):
                    tree["cascades"][f"{code}:{folder}"] = found
            elif folder:
                tree["bundles"][folder] = True
    for page_set in page_sets:
        code = mount_of(page_set)["code"]
        tree["cascades"][code] = _cascades(config["languages"][code]["cascade"]) + _cascades(config["cascade"])
    return tree


def _front_cascade(path: str, files: Files) -> Value:
    if not files.mentions(path, "cascade"):
        return Value()
    try:
        front = read_front_matter(normalise(files.read(path) or ""))
    except DocumentError as error:
        raise ConfigurationError(path, str(error)) from None
    if front.warning:
        raise ConfigurationError(path, "its front matter cannot be read, and mentions `cascade`. Correct it")
    return Value(with_lower_keys(front.values))["cascade"]


def _cascades(listed: Value) -> list[tuple[PageMatcher, Any]]:
    found = []
    for cascade in listed.items():
        target = cascade["target"] | cascade["_target"]
        values = {key: value.raw for key, value in cascade.entries().items() if key not in ("target", "_target")}
        if chooses(globs(target["environment"].texts() or ["*"]), "production"):
            found.append((_matcher(target), as_template_values(values)))
    return found


def cascaded(page: PageFile, tree: ContentTree) -> dict[str, Any]:
    """Give the front matter that cascades to a page. The nearest section that sets a key decides."""
    code, default = mount_of(page.page_set)["code"], mount_of(page.site.page_sets[0])["code"]
    found = []
    for folder in ancestors(content_stem(page)):
        # A section that has no page in this language takes the default language's.
        language = code if code in tree["sections"].get(folder, ()) else default
        found += tree["cascades"].get(f"{language}:{folder}", [])
    values: dict[str, Any] = {}
    for matcher, more in reversed(found + tree["cascades"][code]):
        if fits(matcher, page, tree):
            values = merged(values, more)
    return values


def default_role(config: Value) -> str:
    """With no `defaultContentRole`, that is `guest`, or else the first role by weight and name."""
    roles = config["roles"].entries()
    in_order = sorted(roles, key=lambda name: (name != "guest", (roles[name]["weight"].text() or "").zfill(9), name))
    return (config["defaultcontentrole"].text() or next(iter(in_order), "guest")).lower()


def is_for_role(sites: Value, role: str) -> bool:
    """Say whether the `sites` table of a page or a mount lets a role see it. The first glob that matches decides."""
    listed = [name.lower() for name in sites["matrix"]["roles"].texts()]
    return not listed or chooses(globs(reversed(listed), with_contents=False), role)


def is_resource(page: PageFile, tree: ContentTree) -> bool:
    """Say whether a file is in a leaf bundle without being that bundle's page, whichever mount has the bundle."""
    folders = ancestors(content_stem(page))
    above = folders[1:] if page.name.lower() in ("index", "_index") else folders
    return any(folder in tree["bundles"] for folder in above)
