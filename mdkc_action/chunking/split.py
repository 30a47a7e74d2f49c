"""A document's text to its chunks."""

import re
from collections.abc import Callable

from mdkc_action.chunking.chunk import Chunk, Page
from mdkc_action.settings import Settings

_FRONT = re.compile(r"---\n.*?\n---\n", re.S)
_BLOCK = re.compile(r"^(```+|~~~+).*?(?:\n\1[^\n]*|\Z)|^(#{1,6}) +([^\n]*)|^[^\n]+(?:\n(?!#|```)[^\n]+)*", re.M | re.S)


def split_document(path: str, text: str, settings: Settings, read_include: Callable[[str], str | None]) -> Page:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    front = _FRONT.match(text)
    chunks: list[Chunk] = []
    trail: list[tuple[int, str]] = []
    line, seen, bare = 1, 0, False
    for block in _BLOCK.finditer(text, front.end() if front else 0):
        line += text.count("\n", seen, block.start())
        seen = block.start()
        kind = "code" if block[1] else "heading" if block[2] else "paragraph"
        if block[2]:
            trail = [*(step for step in trail if step[0] < len(block[2])), (len(block[2]), block[3].strip())]
        titles = tuple(title for _, title in trail)
        chunk = Chunk(block[0], titles, None, None, line, line + block[0].count("\n"), (kind,))
        if bare or (chunks and not block[2] and len(chunks[-1].text) + len(block[0]) < settings.max_chars):
            last = chunks.pop()
            kinds = tuple(sorted({*last.content_types, kind}))
            chunk = chunk._replace(text=f"{last.text}\n\n{block[0]}", start_line=last.start_line, content_types=kinds)
        chunks.append(chunk)
        bare = bool(block[2])
    return Page(chunks, {}, [], [])
