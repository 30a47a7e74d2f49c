"""The values that a JavaScript or TypeScript file exports, worked out from its syntax tree.

tree-sitter is imported when a file is first read, since most runs read none.
"""

from mdkc_action.readers.data import read_data
from mdkc_action.readers.files import Files
from mdkc_action.readers.values import Value

EXTENSIONS = (".ts", ".mts", ".cts", ".js", ".mjs", ".cjs", ".tsx", ".jsx")


def script_names(*stems: str) -> tuple[str, ...]:
    """List the names that a script may have, one for each extension."""
    return tuple(stem + extension for stem in stems for extension in EXTENSIONS)


def read_script(path: str, files: Files, project: str) -> Value:
    """Give a file's default export, or what it returns if it is a function. `project` is where the site is built."""
    from mdkc_action.readers.javascript.modules import Modules

    return Value(Modules(files, project).default_export(path))


def read_script_names(path: str, files: Files, project: str) -> Value:
    """Give every top-level name of a file as a mapping, with its default export under `default`."""
    from mdkc_action.readers.javascript.modules import Modules

    return Value(Modules(files, project).names(path))


def read_json_with_comments(path: str, files: Files) -> Value:
    """Read JSON that may have comments and trailing commas, as a JavaScript object may."""
    from mdkc_action.readers.javascript.modules import Modules

    return Value(Modules(files, "").expression(path))


def read_script_or_data(path: str, files: Files, project: str) -> Value:
    """Read a configuration that its generator takes in either form."""
    return read_script(path, files, project) if path.endswith(EXTENSIONS) else read_data(path, files)
