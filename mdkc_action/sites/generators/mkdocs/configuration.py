"""MkDocs's configuration, with what it inherits and what it takes from the environment."""

import posixpath
from typing import Any

from mdkc_action.readers.data import read_mapping
from mdkc_action.readers.environment import is_set_by_a_build, known_variables
from mdkc_action.readers.files import ConfigurationError, Files
from mdkc_action.readers.values import UNKNOWN, Call, Unquoted, Value, either, merged

_MAX_INHERITED = 10


def read_configuration(path: str, files: Files) -> Value:
    config = read_one_file(path, files)
    values, child = config.raw, path
    for _ in range(_MAX_INHERITED):
        parent = config["INHERIT"].path(posixpath.dirname(child))
        if parent is None:
            return Value(values)
        if not files.has(parent):
            raise ConfigurationError(child, f"inherits from {parent}, which git does not track. Add that file to git")
        config, child = read_one_file(parent, files), parent
        values = merged(config.raw or {}, values)
    raise ConfigurationError(path, f"`INHERIT` goes round in a circle, or over {_MAX_INHERITED} files. Shorten it")


def read_one_file(path: str, files: Files) -> Value:
    def resolved(value: Any, key: str) -> Any:
        if isinstance(value, Call) and value.name == "!ENV":
            return _from_environment(value.arguments[0], key, posixpath.dirname(path), files)
        if isinstance(value, dict):
            return {name: resolved(item, name) for name, item in value.items()}
        return [resolved(item, "") for item in value] if isinstance(value, list) else value

    config = Value(resolved(read_mapping(path, files).raw, ""))
    return config["project"] | config if path.endswith(".toml") else config


def _from_environment(written: Any, key: str, root: str, files: Files) -> Any:
    """The last item of `!ENV [NAME, default]` applies where no variable is set."""
    arguments = written if isinstance(written, list) else [written]
    names, default = (arguments[:-1], arguments[-1]) if len(arguments) > 1 else (arguments, UNKNOWN)
    variables = known_variables(root, files)
    for name in map(str, names):
        if name in variables:
            return Unquoted(variables[name]) if Value(variables[name]).flag() is not None else variables[name]
    # A plugin that is off by default is usually meant for the production build.
    is_flag = isinstance(default, Unquoted | None)
    if is_flag and (key == "enabled" or any(is_set_by_a_build(str(name), root, files) for name in names)):
        return either(default, UNKNOWN)
    return default


def by_name(listed: Value) -> dict[str, Value]:
    """Give the plugins or extensions that may be switched on, which are written as a list or as a mapping."""
    found: dict[str, Value] = {}
    for item in listed.items():
        alone = item.text()
        for name, options in ({alone: Value()} if alone else item.entries()).items():
            plain = name.removeprefix("material/").removeprefix("markdown.extensions.")
            if options["enabled"].flag() is not False:
                found |= by_name(options["plugins"]) if plain == "group" else {plain: options}
    return found
