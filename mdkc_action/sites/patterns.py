"""The kinds of pattern with which configurations choose files, as regular expressions that match in bounded time."""

import fnmatch
import math
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

Patterns = list[tuple[str, bool]]
"""Regular expressions, each with whether a path that it finds is chosen. The last one that finds a path decides."""

MAX_LENGTH = 1000
MAX_SECONDS = 0.25
MAX_REPEATS = 10_000
EVERYTHING: Patterns = [("", True)]

_GUARDED = "(?#guarded)"
"""Starts an expression that may take exponential time. It is matched by a library that can give up."""
_too_slow: set[str] = set()


class PatternError(Exception):
    """A pattern cannot be understood. The message is the cause and the fix."""


def search(expression: str, text: str) -> Any:
    """Give the match or None. Raises TimeoutError, and from then on does so at once for that expression."""
    if not expression.startswith(_GUARDED):
        return re.search(expression, text)
    import regex

    if expression in _too_slow:
        raise TimeoutError
    try:
        return regex.search(expression, text, timeout=MAX_SECONDS)
    except TimeoutError:
        _too_slow.add(expression)
        raise


def chooses(patterns: Patterns, path: str) -> bool:
    """A pattern that takes too long chooses nothing."""
    with suppress(TimeoutError):
        return last_that_finds(patterns, path)
    return False


def last_that_finds(patterns: Patterns, path: str) -> bool:
    """Raises TimeoutError."""
    return next((is_chosen for pattern, is_chosen in reversed(patterns) if search(pattern, path)), False)


def globs(patterns: Iterable[str], ignore_case: bool = False, with_contents: bool = True) -> Patterns:
    """Translate globs with `**` and braces. One that names a folder chooses what is in it, and `!` takes back."""
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.BRACE | glob.EXTGLOB | glob.DOTGLOB | glob.FORCEUNIX
    flags |= glob.IGNORECASE if ignore_case else glob.CASE
    found: Patterns = []
    for pattern in map(_checked, patterns):
        is_negated = pattern.startswith("!") and not pattern.startswith("!(")
        plain = (pattern[1:].strip() if is_negated else pattern).removeprefix("./").strip("/")
        if not plain:
            continue
        try:
            expressions = glob.translate([plain, f"{plain}/**"] if with_contents else plain, flags=flags)[0]
        except Exception:  # the library's error for too many alternatives has no public name
            raise PatternError(f"the pattern {pattern[:80]!r} has too many alternatives. Simplify it") from None
        found += [(_guard_for(plain) + expression, not is_negated) for expression in expressions]
    return found


def gitignore(lines: Iterable[str]) -> Patterns:
    from pathspec import GitIgnoreSpec

    written = list(map(_checked, lines))
    try:
        spec = GitIgnoreSpec.from_lines(written)
    except (ValueError, re.error) as error:
        raise PatternError(f"{error}. Correct the pattern") from None
    guard = max(map(_guard_for, written), default="")
    found = ((item.regex, item.include) for item in spec.patterns)
    return [(guard + regex.pattern, is_chosen) for regex, is_chosen in found if regex and is_chosen is not None]


def _guard_for(glob: str) -> str:
    """A glob with a few stars and no repeated group is quick on any path."""
    return _GUARDED if len(re.findall(r"\*+", glob)) > 3 or re.search(r"[*+!]\(", glob) else ""


def wildcards(patterns: Iterable[str]) -> Patterns:
    """Translate a shell's patterns, in which `*` also matches slashes."""
    return [("^" + fnmatch.translate(pattern), True) for pattern in map(_checked, patterns)]


def regexes(patterns: Iterable[str]) -> Patterns:
    import regex

    found = []
    for pattern in map(_checked, patterns):
        try:
            # The library writes a counted repeat out in full.
            if math.prod(int(count) or 1 for count in re.findall(r"\{([0-9]+)", pattern)) > MAX_REPEATS:
                raise regex.error("it repeats too often")
            regex.compile(_GUARDED + pattern)
        except regex.error as error:
            raise PatternError(
                f"cannot follow the regular expression {pattern[:80]!r} ({error}). Simplify it"
            ) from None
        found.append((_GUARDED + pattern, True))
    return found


def exactly(paths: Iterable[str]) -> Patterns:
    escaped = "|".join(map(re.escape, paths))
    return [(rf"^(?:{escaped})\Z", True)] if escaped else []


def all_but(patterns: Patterns) -> Patterns:
    return EVERYTHING + [(pattern, not chosen) for pattern, chosen in patterns]


def _checked(pattern: str) -> str:
    if len(pattern) > MAX_LENGTH:
        raise PatternError(f"a pattern is over {MAX_LENGTH:,} characters. Shorten it")
    return pattern
