"""Invented pages say `Shown` where the site's readers see the text, and `Secret` where they may not."""

import json
import re

MARK = re.compile(r"(?:Shown|Secret)\d+")


def numbered(files):
    """Give each mark a number of its own, so that a failure names it."""
    count = iter(range(1_000_000))
    return {
        path: re.sub(r"\b(Shown|Secret)\b", lambda mark: f"{mark[0]}{next(count)}", text)
        for path, text in files.items()
    }


def write_all(repo, files):
    for path, text in files.items():
        repo.write(path, text, add=False)
    repo.git("add", "-A", "-f")


def wrong_marks(files, indexed):
    """List each mark that is on the wrong side of the index, with its file's text."""
    found = set(MARK.findall(indexed))
    marks = ((mark, text) for text in files.values() for mark in MARK.findall(text))
    return [(mark, text) for mark, text in marks if (mark in found) != mark.startswith("Shown")]


def index_and_compare(repo, files, code=0):
    files = numbered(files)
    write_all(repo, files)
    repo.run(code=code)
    return wrong_marks(files, json.dumps(repo.records()))
