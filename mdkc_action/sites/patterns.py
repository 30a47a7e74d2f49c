"""The kinds of pattern with which configurations choose files, each turned into regular expressions."""

import fnmatch
import math
import re
from collections.abc import Callable, Iterable

from mdkc_action.readers.values import Value, alternatives
from mdkc_action.sites.expressions import GUARDED
from mdkc_action.sites.model import Exclusion, Patterns

MAX_LENGTH = 1000
MAX_REPEATS = 10_000
EVERYTHING: Patterns = [("", True)]


class PatternError(Exception):
    """A pattern cannot be understood. The message is the cause and the fix."""


def globs(patterns: Iterable[str], ignore_case: bool = False, with_contents: bool = True) -> Patterns:
    """Translate globs with `**` and braces. One that names a folder chooses what is in it, and `!` takes back."""
    from wcmatch import glob
    from wcmatch._wcparse import PatternLimitException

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
        except PatternLimitException:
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
    return GUARDED if len(re.findall(r"\*+", glob)) > 3 or re.search(r"[*+!]\(", glob) else ""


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
            regex.compile(GUARDED + pattern)
        except regex.error as error:
            raise PatternError(
                f"cannot follow the regular expression {pattern[:80]!r} ({error}). Simplify it"
            ) from None
        found.append((GUARDED + pattern, True))
    return found


def exactly(paths: Iterable[str]) -> Patterns:
    escaped = "|".join(map(re.escape, paths))
    return [(rf"^(?:{escaped})\Z", True)] if escaped else []


def all_but(patterns: Patterns) -> Patterns:
    return EVERYTHING + [(pattern, not chosen) for pattern, chosen in patterns]


def excluded_by(
    option: str, value: Value, folder: str, translate: Callable[[list[str]], Patterns] = globs
) -> list[Exclusion]:
    """Give the exclusions for an option that lists patterns. If one of them is unknown, any page is in doubt."""
    # A pattern that takes pages back counts only if it certainly applies.
    texts = [text for item in value.items() if (text := item.text()) and (item.is_certain or text[0] != "!")]
    reason = f"`{option}` in its site's configuration leaves it out"
    known = [Exclusion(folder, patterns, reason, is_stated=True)] if (patterns := translate(texts)) else []
    return known + doubts(option, value, folder)


def chosen_by(
    option: str, value: Value, folder: str, translate: Callable[[list[str]], Patterns] = globs
) -> list[Exclusion]:
    """Give the exclusions for an option that lists the only pages. What it may or may not choose is in doubt."""
    lists = [one for one in map(Value, alternatives(value.raw)) if one.texts()]
    found = []
    for one in lists:
        certain = [text for item in one.items() if (text := item.text()) and (item.is_certain or text[0] == "!")]
        patterns = all_but(translate(certain))
        if len(alternatives(value.raw)) == 1 and len(certain) == len(one.items()):
            found.append(Exclusion(folder, patterns, f"its site's `{option}` leave it out", is_stated=True))
        else:
            found.append(in_doubt(f"whether `{option}` chooses it", folder, patterns))
    return found + doubts(option, value, folder)


def doubts(option: str, value: Value, folder: str) -> list[Exclusion]:
    """Put every page in doubt if an option that chooses pages is written, and holds something unknown."""
    is_unknown = any(item.is_in_doubt for item in value.items())
    return [in_doubt(f"what `{option}` holds", folder)] if is_unknown else []


def in_doubt(question: str, folder: str, patterns: Patterns = EVERYTHING) -> Exclusion:
    reason = f"only running its site's configuration would tell {question}; name the pages in `include`"
    return Exclusion(folder, patterns, reason, is_doubt=True)


def _checked(pattern: str) -> str:
    if len(pattern) > MAX_LENGTH:
        raise PatternError(f"a pattern is over {MAX_LENGTH:,} characters. Shorten it")
    return pattern
