"""CocoIndex, memoised by file, writing one JSONL file for each document. Arguments: DOCS OUT."""

import json
import os
import sys
from pathlib import Path

os.environ["COCOINDEX_DISABLE_USAGE_TRACKING"] = "1"
os.environ["COCOINDEX_DB"] = f"{sys.argv[2]}.db"

import cocoindex as coco
from cocoindex.connectors import localfs
from cocoindex.ops.text import RecursiveSplitter
from cocoindex.resources.file import PatternFilePathMatcher

DOCS, OUT = (Path(argument).resolve() for argument in sys.argv[1:])
SPLITTER = RecursiveSplitter()


@coco.fn(memo=True)
async def write_chunks(file):
    name = file.file_path.resolve().relative_to(DOCS).as_posix()
    chunks = SPLITTER.split(await file.read_text(), 1500, language="markdown")
    lines = "".join(json.dumps({"path": name, "line": chunk.start.line, "text": chunk.text}) + "\n" for chunk in chunks)
    localfs.declare_file(OUT / f"{name}.jsonl", lines, create_parent_dirs=True)


@coco.fn
async def every_document():
    markdown = PatternFilePathMatcher(["**/*.md", "**/*.mdx"], ["**/.*"])
    await coco.mount_each(write_chunks, localfs.walk_dir(DOCS, recursive=True, path_matcher=markdown).items())


coco.App(coco.AppConfig(name="docs"), every_document).update_blocking()
