"""Figures for splitting: speed, growth, and in-page links that resolve.

python benchmarks/splitting.py speed FOLDER...
python benchmarks/splitting.py growth
python benchmarks/splitting.py links FOLDER[=SITE]...
"""

import contextlib
import re
import sys
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from urllib.parse import unquote

from mdkc_action.chunking.chunk import Sizes
from mdkc_action.chunking.split import split_document
from mdkc_action.config.settings import Settings
from mdkc_action.errors import DocumentError
from mdkc_action.markdown.block import Block
from mdkc_action.markdown.code import find_code
from mdkc_action.markdown.document import Document
from mdkc_action.markdown.prose import first_sentence, marked_terms
from mdkc_action.markdown.source import normalise
from mdkc_action.markdown.wording import wording
from mdkc_action.pipeline.sites import find_sites
from mdkc_action.readers.front_matter import read_front_matter
from mdkc_action.repo.source import TextSource
from mdkc_action.sites.registry import generator_class

# A start, and what is repeated after it.
SHAPES = {
    "table": ("| a | b |\n|---|---|\n", "| some cell | another cell |\n"),
    "list": ("", "- an item with a few words\n"),
    "lazy list item": ("- item\n", "  an indented line\nand a lazy line\n"),
    "quote": ("", "> a quoted line of text\n"),
    "line": ("", "word and word. "),
    "line without spaces": ("", "x"),
    "line of brackets": ("", "[a](`<!-- {/* *_"),
    "headings": ("", "## The same heading\n"),
    "unclosed fence": ("```\n", "a line of some code\n"),
    "unclosed :::": ("", ":::note\nSome text here.\n\n"),
    "unclosed <div>": ("", "<div>\nSome text here.\n\n"),
    "unclosed comment": ("", "<!-- some text here\n\n"),
    "unclosed shortcode": ("", "{{< note >}}\nSome text here.\n\n"),
    "admonition": ("!!! note\n\n", "    Some text here.\n\n"),
}


def pages(folder: str) -> dict[str, str]:
    found = sorted(path for path in Path(folder).rglob("*") if path.suffix in (".md", ".mdx"))
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in found}


def cpu_seconds(work, *arguments) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def split_all(files: dict[str, str]) -> list[tuple[str, ...]]:
    settings = Settings()
    sizes = Sizes(settings.min_chars, settings.max_chars, settings.max_block_chars)
    options = find_sites(TextSource("page.md", b""), settings), sizes, settings.metadata_keys, files.get
    return [chunk.prose_and_code for path in files for chunk in split_document(path, files[path], *options).chunks]


def describe_all(texts: list[tuple[str, ...]]) -> None:
    for text in texts:
        wording(text), first_sentence(text), marked_terms(text)


def speed(*folders: str) -> None:
    for folder in folders:
        files = pages(folder)
        texts, size = split_all(files), sum(len(text.encode()) for text in files.values()) / 1e6
        splitting = min(cpu_seconds(split_all, files) for _ in range(3))
        describing = min(cpu_seconds(describe_all, texts) for _ in range(3)) / len(texts) * 1e6
        print(f"{Path(folder).name}: {size / splitting:.1f} MB/s, {len(texts)} chunks, {describing:.0f} µs to describe")


def growth(small: str = "1000000") -> None:
    def index(text: str) -> None:
        with contextlib.suppress(DocumentError):
            describe_all(split_all({"page.md": text}))

    for name, (start, unit) in SHAPES.items():
        one, ten = (cpu_seconds(index, start + unit * (times * int(small) // len(unit))) for times in (1, 10))
        print(f"{name}: {one:.2f} s, then {ten:.2f} s: {ten / one:.1f} times", flush=True)


def headings(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from [block] if block.level else headings(block.children or [])


def links(*folders: str) -> None:
    for folder, _, site in (folder.partition("=") for folder in folders):
        syntax = generator_class(site)().syntax()
        files, total, misses = pages(folder), 0, []
        for path, source in files.items():
            source = normalise(source)
            document = Document(path, source, read_front_matter(source).end, syntax, files.get)
            anchors = {heading.anchor for heading in headings(document.blocks)}
            code = [span.body for span in find_code(document.blocks, document.state) if span.body]
            edges = [0, *chain(*code), len(document.text)]
            prose = "".join(document.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
            prose = re.sub(r"`[^`\n]+`", "", prose)
            targets = re.findall(r"(?:\]\(|\]: )#([^\s)]+)", prose)
            total += len(targets)
            misses += [f"{path}#{target}" for target in targets if unquote(target) not in anchors]
        print(f"{Path(folder).name}: {total - len(misses)} of {total}", *misses, sep="\n  ")


if __name__ == "__main__":
    commands = {"speed": speed, "growth": growth, "links": links}
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](*sys.argv[2:])
