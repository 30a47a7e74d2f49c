"""Markdown as text: which files hold it, one form for it however it was saved, and how to fence code."""

import re

_BREAK_AFTER_SPACE = re.compile(r"\n(?<=[ \t]\n)")


def is_markdown(path: str) -> bool:
    return path[-9:].lower().endswith((".md", ".mdx", ".markdown", ".mdoc"))


def normalise(text: str) -> str:
    """Without a BOM or trailing white space, and with `\\n` after every line. Line numbers do not change."""
    text = text.removeprefix("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        text = text.replace("\0", "\ufffd")
    if not text.endswith("\n"):
        text += "\n"
    return "\n".join([lines.rstrip(" \t") for lines in _BREAK_AFTER_SPACE.split(text)])


def whole_characters(text: str) -> str:
    """Join the two halves of a character that an escape such as `\\ud83d\\ude80` gave. A lone half is replaced."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def fenced(lines: list[str], language: str) -> list[str]:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("```+", "\n".join(lines)))])
    return [fence + language, *lines, fence]


def code_span(text: str) -> str:
    ticks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`" if text else ""
