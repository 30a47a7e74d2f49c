"""Gather settings from flags, `MDKC_*` variables and the settings file."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import orjson

from mdkc_action import __version__
from mdkc_action.config.settings import ENDPOINTS, HELP, Settings, settings_from_json
from mdkc_action.errors import SettingsError

SETTINGS_FILE = "mdkc.toml"
_PYPROJECT = "pyproject.toml"
_TABLES = ("path_weights", "request_options", "sites", "skip_when", "variables")
_MISNAMED_FILE = (
    r"[._]?mdkc(?:[-_]?index)?(?:[.-]config)?(?:rc|[-.]?ignore|\.(?:to?ml|ya?ml|json|ini|cfg|conf))(?:\.txt)?"
)
_MISNAMED_VARIABLES = ("MDKC_EXCLUDES", "MDKC_IGNORE", "MDKC_INDEX_EXCLUDE", "MDKC_INCLUDES", "MDKC_INDEX_INCLUDE")


def load_settings(
    read: Callable[[str], bytes | None], flags: Mapping[str, Any], cache: Path, remember: bool
) -> Settings:
    """Checking costs a hook more than all its work (pydantic's import), so a verdict is kept for its inputs."""
    files = _read_files(read)
    for variable in filter(os.environ.get, _MISNAMED_VARIABLES):
        raise SettingsError(f"{variable}: unknown variable. Use MDKC_EXCLUDE or MDKC_INCLUDE.")
    given: dict[str, tuple[Any, str]] = {}
    for name in HELP:
        if value := os.environ.get(variable := f"MDKC_{name.upper()}", "").strip():
            given[name] = (_from_variable(name, value), variable)
    for name, value in flags.items():
        if value is not None and value != "":
            given[name] = (value, "--" + name.replace("_", "-"))
    if not files and not given:
        return Settings()

    inputs = hashlib.sha256(ascii((__version__, Settings(), files, given)).encode()).hexdigest()
    with suppress(OSError, ValueError, KeyError):
        return settings_from_json(orjson.loads(cache.read_bytes())[inputs])
    from mdkc_action.config.checks import check_settings

    file, table = _settings_table(files)
    settings = check_settings({key: (value, f"{file}: {key}") for key, value in table.items() if value != ""}, given)
    if remember and not any("@" in str(getattr(settings, name)) for name in ENDPOINTS):  # it would be a password
        with suppress(OSError, TypeError):
            cache.parent.mkdir(parents=True, exist_ok=True)
            cache.write_bytes(orjson.dumps({inputs: asdict(settings)}))
    return settings


def _from_variable(name: str, text: str) -> Any:
    """A list's items have commas between them, and a table is JSON. The checks report any text that is neither."""
    if name in _TABLES:
        with suppress(ValueError):
            return orjson.loads(text)
    return text.split(",") if isinstance(getattr(Settings, name), tuple) else text


def find_settings_file(read: Callable[[str], bytes | None]) -> str | None:
    return _settings_table(_read_files(read))[0]


def refuse_misnamed_settings(names: Iterable[str]) -> None:
    """A file that is meant for us and never read could hold an exclusion."""
    for name in names:
        if name != SETTINGS_FILE and "mdkc" in name.lower() and re.fullmatch(_MISNAMED_FILE, name, re.IGNORECASE):
            raise SettingsError(
                f"{name}: this file is not read. Settings and exclusions go in {SETTINGS_FILE}; move them there."
            )


def _read_files(read: Callable[[str], bytes | None]) -> dict[str, bytes]:
    files = {name: data for name in (SETTINGS_FILE, _PYPROJECT) if (data := read(name)) is not None}
    return {name: data for name, data in files.items() if name == SETTINGS_FILE or b"mdkc" in data.lower()}


def _settings_table(files: dict[str, bytes]) -> tuple[str | None, dict[str, Any]]:
    """The name of the file that counts, and its settings."""
    shared = _pyproject_table(_parse(_PYPROJECT, files[_PYPROJECT])) if _PYPROJECT in files else None
    if SETTINGS_FILE not in files:
        return (None, {}) if shared is None else (_PYPROJECT, shared)
    for key in {"include", "exclude"}.intersection(shared or ()):
        raise SettingsError(f"{_PYPROJECT}: {key}: not read while there is a {SETTINGS_FILE}. Move it there.")
    return SETTINGS_FILE, _parse(SETTINGS_FILE, files[SETTINGS_FILE])


def _pyproject_table(pyproject: dict[str, Any]) -> dict[str, Any] | None:
    sections = {f"{name}.": table for name, table in pyproject.items() if name.lower() in ("tool", "tools")}
    for prefix, section in {"": pyproject, **sections}.items():
        for name in section if isinstance(section, dict) else ():
            if name.lower().startswith("mdkc") and prefix + name != "tool.mdkc":
                raise SettingsError(f"{_PYPROJECT}: [{prefix}{name}] is not read. Rename it to [tool.mdkc].")
    tools = pyproject.get("tool")
    table = tools.get("mdkc") if isinstance(tools, dict) else None
    if table is not None and not isinstance(table, dict):
        raise SettingsError(f"{_PYPROJECT}: tool.mdkc: should be one table. Start it with the line [tool.mdkc].")
    return table


def _parse(name: str, data: bytes) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise SettingsError(f"{name}: not UTF-8. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"{name}: not valid TOML: {error}.") from None
