"""Chosen keys of a YAML mapping. Importing PyYAML is slow, so this module is imported only when needed."""

from collections.abc import Callable, Collection
from typing import Any

import yaml
from yaml.constructor import SafeConstructor

_LOADER = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
# A text this short, with no alias, can neither overflow libyaml's stack nor stand for a large value.
_HARMLESS_CHARS = 4000
_MAX_DEPTH = 100
_MAX_EXPANDED_CHARS = 400_000
_MAX_NUMBER_CHARS = 100


class _Constructor(SafeConstructor):
    """Dates, binary data and foreign tags such as `!ENV` stay as written."""

    def construct_as_written(self, node: yaml.Node) -> Any:
        if isinstance(node, yaml.MappingNode):
            return self.construct_mapping(node, deep=True)
        return self.construct_sequence(node, deep=True) if isinstance(node, yaml.SequenceNode) else node.value

    def construct_number(self, node: yaml.Node) -> Any:
        """A very long number stays as written, because `1:2:3…` is read in base 60, in quadratic time."""
        if len(node.value) > _MAX_NUMBER_CHARS:
            return self.construct_as_written(node)
        return SafeConstructor.yaml_constructors[node.tag](self, node)


for _tag in ("timestamp", "binary", "set", "value", None):
    _Constructor.add_constructor(_tag and f"tag:yaml.org,2002:{_tag}", _Constructor.construct_as_written)  # type: ignore[type-var]
for _tag in ("int", "float"):
    _Constructor.add_constructor(f"tag:yaml.org,2002:{_tag}", _Constructor.construct_number)  # type: ignore[type-var]


def read_yaml(source: str, is_wanted: Callable[[str], bool], as_written: Collection[str] = ()) -> dict[str, Any]:
    """Raises ValueError, with the cause and its line, if the source is not a mapping."""
    constructor, values = _Constructor(), {}
    try:
        if len(source) > _HARMLESS_CHARS or "*" in source:
            _check_size(source)
        root = yaml.compose(source, _LOADER)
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


def _check_size(source: str) -> None:
    """Refuse deep nesting, and aliases that make a small text stand for a huge or endless value."""
    size = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(source, _LOADER):
        if isinstance(event, yaml.AliasEvent):
            size += sizes.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = len(event.value) + 1
            size += sizes[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            sizes[event.anchor] = _MAX_EXPANDED_CHARS  # until it ends, an alias to it is a cycle
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, size_before = opened.pop()
            sizes[anchor] = size - size_before
        if size > _MAX_EXPANDED_CHARS or len(opened) > _MAX_DEPTH:
            raise ValueError("its values are too many or nested too deeply")
