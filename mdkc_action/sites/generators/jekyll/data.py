"""The values in the data files of a Jekyll site."""

import csv
import posixpath
from functools import lru_cache
from typing import Any

from mdkc_action.readers.data import read_data
from mdkc_action.readers.files import ConfigurationError, Files
from mdkc_action.readers.template_values import ABSENT, find
from mdkc_action.readers.values import as_template_values

_DATA_ENDINGS = (".yml", ".yaml", ".json", ".toml", ".csv", ".tsv")


def find_data(folder: str, keys: list[str], files: Files) -> Any:
    """The first keys name folders and a file, and the rest are looked up in that file."""
    for depth, key in enumerate(keys, 1):
        stem = f"{folder}/{key}"
        if path := files.first(stem + ending for ending in _DATA_ENDINGS):
            return find(_data_file(path, files), keys[depth:])
        if not files.has_folder(stem):
            return ABSENT
        folder = stem
    inner = [path[len(folder) + 1 :] for path in files.under(folder) if path.endswith(_DATA_ENDINGS)]
    names = [path.partition("/")[0] if "/" in path else posixpath.splitext(path)[0] for path in inner]
    return {name: find_data(folder, [name], files) for name in dict.fromkeys(names)}


@lru_cache(maxsize=64)
def _data_file(path: str, files: Files) -> Any:
    """Ruby reads an empty cell as nil."""
    if not path.endswith((".csv", ".tsv")):
        return as_template_values(read_data(path, files).raw, yes_is_true=True)
    lines = (files.read(path) or "").splitlines(keepends=True)
    try:
        rows = list(csv.DictReader(lines, restkey="", delimiter="," if path.endswith(".csv") else "\t"))
    except csv.Error as error:
        raise ConfigurationError(path, str(error)) from None
    return [{name: cell or None for name, cell in row.items()} for row in rows]
