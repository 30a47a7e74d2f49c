"""semantic-text-splitter (Rust): splitting alone, with no section paths, ids or output. Argument: DOCS."""

import sys
from pathlib import Path

from semantic_text_splitter import MarkdownSplitter

splitter = MarkdownSplitter(1500)
print(sum(len(splitter.chunks(file.read_text("utf-8"))) for file in Path(sys.argv[1]).glob("[!.]*/**/*.md*")))
