"""A heading's inline Markdown as the text that readers see."""

import re
from collections.abc import Collection
from functools import cache
from html import unescape
from typing import Any

from mistune import InlineParser
from mistune.plugins.formatting import parse_strikethrough

from mdkc_action.markdown.patterns import CODE_SPAN, lazy

_MARKUP = re.compile(r"[*_\[<\\&~{:\n]|``").search
_CHANGES_TEXT = re.compile(r"[*\[<\\&~{\n]|(?<![^\W_])_|_(?![^\W_])|:[a-z]++-").search
# Icons, footnote marks, shortcodes, comments and the names of MyST roles.
_UNSEEN = lazy(
    rf"({CODE_SPAN})|:(?:material|octicons|fontawesome|simple)-[-\w]++:(?:\{{[^{{}}]*+\}})?|\[\^[^]]++\]"
    r"|\{\{[<%].*?[>%]\}\}|\{/\*.*?\*/\}|\{[-\w:]++\}(?=`)"
)


def plain_text(markdown: str, labels: Collection[str] = ()) -> str:
    """White space is left as it falls, because slugs depend on it. `labels` are those of the page's definitions."""
    if not _MARKUP(markdown) and "`" not in markdown:
        return markdown
    pieces = markdown.split("`")
    simple_code = len(pieces) % 2 and all(code and code[0] != " " for code in pieces[1::2]) and "``" not in markdown
    if simple_code and not _CHANGES_TEXT("`".join(pieces[::2])):
        return "".join(pieces)
    definitions = {label: {"url": ""} for label in labels} if "[" in markdown and len(labels) < 1000 else {}
    tokens = _inline_parser()("".join(filter(None, _UNSEEN.split(markdown))), {"ref_links": definitions})
    text = _text(tokens, images=False)
    return text if text.strip() else _text(tokens, images=True)


@cache
def _inline_parser() -> InlineParser:
    parser = InlineParser()
    parser.register("strikethrough", r"~~(?=[^\s~])", parse_strikethrough, before="link")
    return parser


def _text(tokens: list[dict[str, Any]], images: bool) -> str:
    pieces = []
    for token in tokens:
        kind = token["type"]
        if kind == "text":
            pieces.append(unescape(token["raw"]) if ";" in token["raw"] else token["raw"])
        elif kind == "codespan":
            pieces.append(token["raw"])
        elif kind in ("softbreak", "linebreak"):
            pieces.append("\n")
        elif "children" in token and (images or kind != "image"):
            pieces.append(_text(token["children"], images))
    return "".join(pieces)
