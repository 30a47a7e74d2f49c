"""A pasted error. Its message says what went wrong, while its frames and paths are those of one machine."""

import re

from mdkc_action.search.words import split_words

# Python's frames with their lines of code, and those of Node, the JVM, .NET, Rust, PHP, Go and Ruby.
_FRAME = re.compile(
    r"""^[ \t]*+(?:
        File\ "[^"\n]++",\ line\ \d++.*+(?:\n[ \t]{4}(?![ \t]*+File\ ).*+)*+
      | (?:Traceback\ \(most\ recent|During\ handling\ of\ the|The\ above\ exception\ was|goroutine\ \d++\ \[).*+
      | (?i:stack\ ?(?:back)?trace):[ \t]*+
      | (?:at|from|\#\d++)\ (?=.*[(/\\:]).*(?:[\d)']|\)\ \{)[ \t]*+
      | \d++:\ \S+::.*+ | \.\.\.\ \d++\ more | \S++\n\t\S+\.go:\d++.*+
    )$""",
    re.MULTILINE | re.VERBOSE,
)
_OF_ONE_RUN = re.compile(
    r"""(?<![^\s'"(])(?:file://|[A-Z]:)?[/\\](?:home|Users|usr|opt|tmp|var|private|root|app|builds?)[/\\][^\s'")]++
      | \b0x[0-9a-f]{6,}+\b | \b\d{4}-\d\d-\d\d[T ]\d\d:[\d:.,]++Z? | \x1b\[[\d;]*+m""",
    re.VERBOSE,
)
_SIGN_OF_ERROR = re.compile(r"(?i)error|exception|fatal|panic|warning|fail|cannot|could not|unable to|invalid|denied")
_STRETCH = 4  # words
_MOST_WORDS = 60
_LONGEST = 20_000  # characters, of which half come from each end


def stretches_of_error(query: str) -> list[str]:
    """Give each run of a few words, if the query reads as an error. A page that holds one quotes its message."""
    words = split_words(query)[:_MOST_WORDS] if _SIGN_OF_ERROR.search(query) else []
    return [" ".join(words[start : start + _STRETCH]) for start in range(len(words) - _STRETCH + 1)]


def message_of(query: str) -> str:
    """Give what is worth searching for in a query of several lines. Any other query is left as it is."""
    if "\n" not in query:
        return query
    if len(query) > _LONGEST:
        query = f"{query[: _LONGEST // 2]}\n{query[-_LONGEST // 2 :]}"
    lines = _OF_ONE_RUN.sub("", _FRAME.sub("", query.replace("\r\n", "\n"))).split("\n")
    return "\n".join(dict.fromkeys(filter(None, map(str.strip, lines)))) or query
