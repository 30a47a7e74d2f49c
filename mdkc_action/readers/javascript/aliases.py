"""The `paths` of a `tsconfig.json`, by which an import names a file of the repository as if it were a package's."""

import posixpath
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from mdkc_action.readers.files import ConfigurationError, Files, ancestors, join
from mdkc_action.readers.values import Value

NAMES = ("tsconfig.json", "jsconfig.json")
MAX_EXTENDED = 10

ReadJson = Callable[[str, Files], Value]


def aliased_paths(specifier: str, importer: str, files: Files, read: ReadJson) -> list[str]:
    """List what an import stands for by the file that is nearest to its importer. The longest alias wins."""
    nearest = files.first(join(folder, name) for folder in ancestors(importer) for name in NAMES)
    aliases = _read_aliases(nearest, files, read) if nearest else {}
    for alias in sorted(aliases, key=lambda alias: ("*" in alias, -alias.find("*"))):
        if found := re.fullmatch(re.escape(alias).replace(r"\*", "(.*)", 1), specifier):
            return [join(path.replace("*", "".join(found.groups()), 1)) for path in aliases[alias]]
    return []


@lru_cache(maxsize=16)
def _read_aliases(path: str, files: Files, read: ReadJson) -> dict[str, list[str]]:
    """Each option comes from the first file that has it, among this one and those that it extends."""
    paths, base, start, aliases = [path], None, "", Value()
    with suppress(ConfigurationError):  # the file is the compiler's, so a fault in it only leaves aliases unknown
        for file in islice(paths, MAX_EXTENDED):
            config, folder = read(file, files), posixpath.dirname(file)
            if base is None:
                base = config["compilerOptions"]["baseUrl"].path(folder)
            if not aliases.is_set:
                start, aliases = folder, config["compilerOptions"]["paths"]
            extended = (join(folder, name.removesuffix(".json") + ".json") for name in config["extends"].texts())
            paths += filter(files.has, extended)
    start = start if base is None else base
    return {alias: [join(start, one) for one in listed.texts()] for alias, listed in aliases.entries().items()}
