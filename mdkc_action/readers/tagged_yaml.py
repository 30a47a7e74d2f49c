"""YAML with tags that only its generator knows. Scalars stay as written, so `no` is Norwegian and `1.10` a version."""

from typing import Any

import yaml

from mdkc_action.readers.scalars import Unquoted, is_disputed
from mdkc_action.readers.values import ENVIRONMENT_TAG, UNKNOWN, Call

MAX_VALUES = 500_000

_STANDARD = "tag:yaml.org,2002:"
_LOADER = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader


def parse_yaml(text: str, max_depth: int) -> Any:
    """Give the first document. Raises ValueError with the cause, or RecursionError if it is nested too deeply."""
    try:
        _check_depth(text, max_depth)
        root = next(yaml.compose_all(text, _LOADER), None)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        raise ValueError(f"{error.problem}, near line {mark.line + 1 if mark else 1}") from None
    except yaml.YAMLError as error:
        raise ValueError(str(error).partition("\n")[0]) from None
    return None if root is None else _Converter().convert(root)


def _check_depth(text: str, max_depth: int) -> None:
    """Count the levels from the stream of events, because libyaml's composer recurses without a guard."""
    depth = 0
    for event in yaml.parse(text, _LOADER):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        if depth > max_depth:
            raise RecursionError


class _Converter:
    """Turns nodes into values, and counts them, since aliases can make a small text stand for an endless value."""

    def __init__(self) -> None:
        self._count = 0

    def convert(self, node: yaml.Node) -> Any:
        self._count += 1
        if self._count > MAX_VALUES:
            raise ValueError(f"it stands for more than {MAX_VALUES:,} values")
        value = self._untagged(node)
        if node.tag == "!ENV":
            return Call(ENVIRONMENT_TAG, value if isinstance(value, list) else [value])
        if node.tag.startswith(_STANDARD + "python/"):
            return Call(node.tag.rpartition(":")[2], [value])
        if not node.tag.startswith(_STANDARD):
            return UNKNOWN
        return None if node.tag == _STANDARD + "null" else value

    def _untagged(self, node: yaml.Node) -> Any:
        if isinstance(node, yaml.SequenceNode):
            return [self.convert(item) for item in node.value]
        if not isinstance(node, yaml.MappingNode):
            is_quoted = isinstance(node, yaml.ScalarNode) and node.style
            is_text = node.tag == _STANDARD + "str" and (is_quoted or not is_disputed(node.value))
            return node.value if is_text else Unquoted(node.value)
        mapping: dict[str, Any] = {}
        for key, item in node.value:
            value = self.convert(item)
            if key.tag == _STANDARD + "merge":
                for inherited in value if isinstance(value, list) else [value]:
                    if isinstance(inherited, dict):
                        mapping = inherited | mapping
            elif isinstance(key, yaml.ScalarNode):
                mapping[key.value] = value
        return mapping
