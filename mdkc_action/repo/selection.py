"""Which files are documents, and which of them a run is about."""

import hashlib
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from mdkc_action.config.loading import SETTINGS_FILE
from mdkc_action.config.settings import Settings
from mdkc_action.errors import MdkcError, SettingsError
from mdkc_action.markdown.source import is_markdown
from mdkc_action.repo.links import linked_files
from mdkc_action.repo.source import Source

_HIDDEN = re.compile(r"/(?:\.[^/]+|node_modules)/")
_NAMED_BY_FOLDER = ("index", "_index", "readme", "page", "+page")


def select_documents(paths: Iterable[str], settings: Settings) -> list[str]:
    """List the Markdown files that the settings choose. Their sites then say which of them are pages."""
    included, excluded = matcher(settings.include, "include"), matcher(settings.exclude, "exclude")
    # `include = ["*.md"]` is no wish for node_modules: only a pattern that names a hidden folder opens it.
    opened = matcher([p for p in settings.include if _HIDDEN.search(f"/{p}/") and not p.startswith("!")], "include")
    return [
        path
        for path in paths
        if not path.endswith(".jsonl")  # half of all paths are the index's own, and this is the quickest no
        and is_markdown(path)
        and (not settings.include or included(path))
        and not (settings.exclude and excluded(path))
        and (not _HIDDEN.search("/" + path) or opened(path))
    ]


def why_not_selected(path: str, settings: Settings) -> str:
    """Say why `select_documents` passes over a Markdown file."""
    if matcher(settings.exclude, "exclude")(path):
        return "the `exclude` setting leaves it out"
    if settings.include and not matcher(settings.include, "include")(path):
        return "the `include` setting does not choose it"
    return "it is in a hidden folder or in `node_modules`; name the folder in `include` to index it"


def matcher(patterns: Sequence[str], setting: str) -> Callable[[str], bool]:
    """Match gitignore patterns. `*.md` also matches `A.MD`."""
    if not patterns:
        return lambda _: False
    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(reading for pattern in patterns for reading in _readings(pattern))
    except (ValueError, re.error) as error:
        raise SettingsError(f"{setting}: {error}. Use gitignore patterns, such as docs/ or *.mdx.") from None

    def matches(path: str) -> bool:
        stem, dot, extension = path.rpartition(".")
        return spec.match_file(path) or (not extension.islower() and spec.match_file(stem + dot + extension.lower()))

    return matches


def _readings(pattern: str) -> list[str]:
    """A backslash is git's escape, and also how Windows parts folders. Either may be meant."""
    readings = [pattern.replace("\\", "/")]
    if "\\" in pattern and not pattern.endswith("\\"):
        readings.append(pattern)
    return [re.sub(r"^(!?)\./", r"\1/", re.sub("//+", "/", reading)) for reading in readings]


def refuse_unmatched(only: Sequence[str], documents: Collection[str]) -> None:
    """A mistyped `--only` would otherwise do nothing, and report success."""
    for pattern in only:
        if not pattern.startswith("!") and not any(map(matcher([pattern], "--only"), documents)):
            raise MdkcError(
                f"--only: '{pattern}' matches no document. Write it from the top of the repository, and add new "
                "pages to git first."
            )


def refuse_missed_exclusions(source: Source, documents: list[str], settings: Settings) -> None:
    """An exclusion that misses in silence is a leak. One that matches nothing yet, however it is read, is fine."""
    nested = [path for path in source.paths() if path.endswith(f"/{SETTINGS_FILE}")]
    for path in sorted(set(nested).difference(linked_files(source))):
        folder = path.removesuffix(SETTINGS_FILE)
        has_documents = any(document.startswith(folder) for document in documents)
        if has_documents and re.search(rb"(?m)^\s*(?:in|ex)clude\b", source.read(path)):
            raise SettingsError(
                f"{path}: not read. Move its settings to the top of the repository, or exclude {folder}."
            )
    pages = [path for path in source.paths() if is_markdown(path)] if settings.exclude else []
    for pattern in settings.exclude:
        if pattern.startswith("!") or any(map(matcher([pattern], "exclude"), pages)):
            continue
        loose = matcher([guess.lower() for guess in _guesses(pattern)], "exclude")
        for path in documents:
            if loose(path.lower()):
                raise SettingsError(
                    f"exclude: {pattern!r} matches no page, and was perhaps meant for {path}. Give each pattern "
                    "its own quotes, and write it from the top of the repository, in the path's letter case. "
                    "If it is right as it is, start it with a slash."
                )


def _guesses(pattern: str) -> list[str]:
    """What a pattern may have been meant as: a list, a choice in braces, or a path that starts lower down."""
    if pattern.startswith("/"):
        return []
    if braces := re.fullmatch(r"([^{}]*)\{([^{}]*)\}([^{}]*)", pattern):
        pieces = [braces[1] + choice.strip() + braces[3] for choice in braces[2].split(",")]
    else:
        pieces = [pattern, *re.split(r"[,;]", pattern)]
    return [f"**/{piece.strip().removeprefix('./')}" for piece in pieces if piece.strip(" ./\\")]


class Shard(NamedTuple):
    number: int
    """Counted from 1."""
    total: int

    @classmethod
    def parse(cls, text: str) -> "Shard":
        match = re.fullmatch(r"\s*(\d{1,6})\s*/\s*(\d{1,6})\s*", text)
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise MdkcError(f"--shard: {text!r} should be I/N with I from 1 to N, such as 2/3.")
        return cls(int(match[1]), int(match[2]))

    def owns(self, path: str) -> bool:
        """Go by the page's name, so that its copies in other versions share a shard and are paid for once."""
        *folders, name = path.split("/")
        if name.rpartition(".")[0].lower() in _NAMED_BY_FOLDER:
            name = "/".join([*folders[-1:], name])
        digest = hashlib.sha256(name.encode(errors="surrogateescape")).digest()
        return int.from_bytes(digest[:8]) % self.total == self.number - 1
