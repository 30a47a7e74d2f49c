"""YAML, TOML and JSON files. Each parser is imported when it is first needed, since most runs need none."""

from typing import Any

import orjson

from mdkc_action.readers.files import ConfigurationError, Files
from mdkc_action.readers.values import Value

MAX_DEPTH = 100


def read_data(path: str, files: Files) -> Value:
    """Read a file in the format that its extension names. A file that is not tracked gives an absent value."""
    text = files.read(path)
    if text is None:
        return Value()
    language = {"toml": "TOML", "json": "JSON"}.get(path.rpartition(".")[2], "YAML")
    try:
        data = _parse(text, language)
        _check_depth(data, 0)
    except ValueError as error:
        raise ConfigurationError(path, f"not valid {language} ({error}). Correct it") from None
    except RecursionError:
        raise ConfigurationError(path, f"nested more than {MAX_DEPTH} deep. Flatten it") from None
    return Value(data)


def read_mapping(path: str, files: Files) -> Value:
    """Read a file that must hold keys and their values, or nothing."""
    value = read_data(path, files)
    if not isinstance(value.raw, dict | None):
        raise ConfigurationError(path, "does not hold keys and values. Correct it")
    return value


def _parse(text: str, language: str) -> Any:
    if language == "JSON":
        return orjson.loads(text)
    if language == "TOML":
        from mdkc_action.readers.toml_values import read_toml

        return read_toml(text, MAX_DEPTH)
    from mdkc_action.readers.tagged_yaml import parse_yaml

    return parse_yaml(text, MAX_DEPTH)


def _check_depth(data: Any, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            _check_depth(item, depth + 1)
