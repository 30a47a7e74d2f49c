"""Chosen keys of a YAML mapping. Importing PyYAML is slow, so this module is imported only when needed."""

from collections.abc import Callable, Collection
from typing import Any

import yaml
from yaml.constructor import SafeConstructor

# libyaml recurses without a guard, so it gets only texts too short to overflow the stack.
_SAFE_FOR_LIBYAML = 4000
_MAX_MERGED_ALIASES = 24


class _Constructor(SafeConstructor):
    """Dates, binary data and foreign tags such as `!ENV` stay as written."""

    def construct_as_written(self, node: yaml.Node) -> Any:
        if isinstance(node, yaml.MappingNode):
            return self.construct_mapping(node, deep=True)
        return self.construct_sequence(node, deep=True) if isinstance(node, yaml.SequenceNode) else node.value


for _tag in ("timestamp", "binary", "set", "value", None):
    _Constructor.add_constructor(_tag and f"tag:yaml.org,2002:{_tag}", _Constructor.construct_as_written)  # type: ignore[type-var]


def read_yaml(source: str, is_wanted: Callable[[str], bool], as_written: Collection[str] = ()) -> dict[str, Any]:
    """Raises ValueError, with the cause and its line, if the source is not a mapping."""
    if "<<" in source and source.count("*") > _MAX_MERGED_ALIASES and source.count("&") > 2:
        raise ValueError("too many merged aliases")
    fast = len(source) < _SAFE_FOR_LIBYAML and yaml.__with_libyaml__
    constructor, values = _Constructor(), {}
    try:
        root = yaml.compose(source, yaml.CSafeLoader if fast else yaml.SafeLoader)
        if not isinstance(root, yaml.MappingNode):
            if root is None and not source.startswith("\n\n"):
                return {}
            raise ValueError("expected `key: value` lines")
        constructor.flatten_mapping(root)
        for key, node in root.value:
            if isinstance(key.value, str) and is_wanted(key.value):
                is_name = key.value.lower() in as_written and isinstance(node.value, str) and "null" not in node.tag
                values[key.value] = node.value if is_name else constructor.construct_document(node)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        raise ValueError(f"{error.problem}, near line {mark.line + 1 if mark else 1}") from None
    except (yaml.YAMLError, LookupError) as error:
        raise ValueError(str(error).partition("\n")[0]) from None
    return values
