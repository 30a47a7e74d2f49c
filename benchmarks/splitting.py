"""How the time to split an awkward page grows with its size.

python -m benchmarks.splitting [CHARACTERS]
"""

import contextlib
import sys
import time

from mdkc_action.chunking.chunk import Sizes
from mdkc_action.chunking.split import split_document
from mdkc_action.config.settings import Settings
from mdkc_action.errors import DocumentError
from mdkc_action.markdown.prose import first_sentence, marked_terms
from mdkc_action.markdown.wording import wording
from mdkc_action.pipeline.sites import find_sites
from mdkc_action.repo.source import TextSource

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


def growth(small: str = "1000000") -> None:
    def index(text: str) -> None:
        with contextlib.suppress(DocumentError):
            describe_all(split_all({"page.md": text}))

    for name, (start, unit) in SHAPES.items():
        one, ten = (cpu_seconds(index, start + unit * (times * int(small) // len(unit))) for times in (1, 10))
        print(f"{name}: {one:.2f} s, then {ten:.2f} s: {ten / one:.1f} times", flush=True)


if __name__ == "__main__":
    growth(*sys.argv[1:])
