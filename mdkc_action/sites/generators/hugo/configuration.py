"""Hugo's configuration, which may be one file or a folder of them."""

import posixpath
from typing import Any

from mdkc_action.readers.data import read_data, read_mapping
from mdkc_action.readers.files import Files, join
from mdkc_action.readers.values import Value, merged, with_lower_keys

FORMATS = ("toml", "yaml", "yml", "json")
NAMES = tuple(f"{stem}.{extension}" for stem in ("hugo", "config") for extension in FORMATS)

# The keys that bear on pages and that may have a file of their own.
_OWN_FILES = ("languages", "module", "permalinks", "cascade", "markup", "params", "frontmatter", "roles")


def read_configuration(root: str, files: Files) -> Value:
    """Merge the project's file with its default and production folders. Keys are in lower case."""
    main = files.first(join(root, name) for name in NAMES)
    values = with_lower_keys(read_mapping(main, files).raw or {}) if main else {}
    for environment in ("_default", "production"):
        for file in files.under(join(root, "config", environment)):
            values = merged(values, _read_part(file, files))
    return Value(values)


def _read_part(path: str, files: Files) -> Any:
    """Read a file such as `hugo.toml`, `module.toml` or `languages.en.toml`, as a part of the whole."""
    stem, _, extension = posixpath.basename(path).lower().rpartition(".")
    key, _, language = stem.partition(".")
    if extension not in FORMATS or key not in ("hugo", "config", *_OWN_FILES):
        return {}
    values = with_lower_keys(read_data(path, files).raw or {})
    is_whole = key in ("hugo", "config") or (key == "languages" and language)
    if not is_whole and not (isinstance(values, dict) and list(values) == [key]):
        values = {key: values}
    if not isinstance(values, dict):
        return {}
    return {"languages": {language: values}} if language else values
