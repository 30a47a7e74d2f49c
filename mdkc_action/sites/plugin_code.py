"""A glance at a site's own plugins, whose code is not followed."""

import re
from collections.abc import Iterable

from mdkc_action.readers.files import Files, join


def assigned_keys(paths: Iterable[str], files: Files, *owners: str) -> list[str]:
    """List the keys that the files may set, as in `config["key"] = 1` or `variables.key = 1`."""
    assignment = (
        rf"""\b(?:{"|".join(owners)})["'\]]*+(?:\[["'](\w++)["']\]|\.(\w++))(?:\[[^]\n]*+\])*+ *+(?:\|\|)?=(?!=)"""
    )
    texts = (files.read(path) or "" for path in paths if files.mentions(path, *owners))
    return sorted({"".join(groups) for text in texts for groups in re.findall(assignment, text)})


def may_import_code(configuration: str, root: str, files: Files) -> bool:
    """Say whether a site has a remark plugin that fills an empty code block with the file that it names."""
    paths = (configuration, join(root, "package.json"))
    return any(files.mentions(path, "code-import", "codeImport", "code-snippets", "include-code") for path in paths)
