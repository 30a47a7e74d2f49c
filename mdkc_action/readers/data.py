"""Files of data, in whichever language their names say. Each parser is imported when it is first needed."""

import re
from typing import Any

import orjson

from mdkc_action.readers.files import ConfigurationError, Files
from mdkc_action.readers.values import Value, parts_of

MAX_DEPTH = 100

_TOML_KEY_PART = r"""(?:[-\w]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""


def data_names(*stems: str) -> tuple[str, ...]:
    return tuple(f"{stem}.{extension}" for stem in stems for extension in ("toml", "yaml", "yml", "json"))


def read_data(path: str, files: Files) -> Value:
    """Read YAML, TOML or JSON. A file that is not tracked gives an absent value."""
    text = files.read(path)
    if text is None:
        return Value()
    language = {"toml": "TOML", "json": "JSON"}.get(path.rpartition(".")[2], "YAML")
    try:
        return Value(parse_data(text, language, MAX_DEPTH))
    except ValueError as error:
        raise ConfigurationError(path, f"not valid {language} ({error}). Correct it") from None
    except RecursionError:
        raise ConfigurationError(path, f"nested more than {MAX_DEPTH} deep. Flatten it") from None


def read_mapping(path: str, files: Files) -> Value:
    """Read a file that must hold keys and their values, or nothing."""
    value = read_data(path, files)
    if not isinstance(value.raw, dict | None):
        raise ConfigurationError(path, "does not hold keys and values. Correct it")
    return value


def parse_data(text: str, language: str, max_depth: int) -> Any:
    """Raises ValueError with the cause, or RecursionError if the values are nested too deeply."""
    if language == "YAML":
        from mdkc_action.readers.yaml_values import parse_yaml

        data = parse_yaml(text, max_depth + 1)
    else:
        data = orjson.loads(text) if language == "JSON" else _parse_toml(text, max_depth)
    _check_depth(data, max_depth + 1)
    return data


def _parse_toml(text: str, max_depth: int) -> dict[str, Any]:
    """A key of too many parts is refused, since tomllib's time and memory grow with their square."""
    import tomllib

    if re.search(rf"(?:^|[\n\[{{,])[ \t]*+(?:{_TOML_KEY_PART}[ \t]*+\.[ \t]*+){{{max_depth}}}", text):
        raise ValueError(f"a key has over {max_depth} parts")
    return tomllib.loads(text)


def _check_depth(data: Any, levels_left: int) -> None:
    if levels_left < 0:
        raise RecursionError
    for part in parts_of(data):
        _check_depth(part, levels_left - 1)
