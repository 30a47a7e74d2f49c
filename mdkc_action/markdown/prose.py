"""Sentences, marked terms and size of a chunk's text."""

import re

_FENCED = re.compile(r"^ *(```+|~~~+).*?(?:\n *\1|\Z)", re.M | re.S)
_SENTENCE = re.compile(r"^[^\W\d].*?(?:[.!?](?=\s)|[。！？]|$)", re.M)
_MARKED = re.compile(r"`([^`\n]{1,60})`|\*\*([^*\n]{1,60})\*\*")


def estimate_tokens(text: str) -> int:
    return (len(text.encode()) + 3) // 4


def first_sentence(markdown: str) -> str:
    found = _SENTENCE.search(_FENCED.sub("", markdown))
    return found[0] if found else ""


def marked_terms(markdown: str) -> list[str]:
    return list(dict.fromkeys(code or bold for code, bold in _MARKED.findall(_FENCED.sub("", markdown))))[:8]
