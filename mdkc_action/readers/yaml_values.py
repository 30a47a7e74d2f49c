"""YAML, for front matter and for configurations. Importing PyYAML is slow, so this is imported only when needed.

Scalars stay as written, so `no` is Norwegian and `1.10` a version. A tag that only a generator knows is a `Call`.
"""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import yaml

from mdkc_action.readers.values import Call, Unquoted, is_disputed

_STANDARD = "tag:yaml.org,2002:"
_LOADER = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
# A text this short cannot overflow libyaml's stack.
_HARMLESS_CHARS = 4000
_MAX_ALIASED_CHARS = 400_000
# A number such as `1:2:3…` is read in base 60, in quadratic time.
_MAX_NUMBER_CHARS = 100


def parse_yaml(text: str, max_depth: int) -> Any:
    """Give the first document. Raises ValueError with the cause, or RecursionError if it is nested too deeply."""
    try:
        if len(text) > _HARMLESS_CHARS:
            _check_depth(text, max_depth)
        root = next(yaml.compose_all(text, _LOADER), None)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        raise ValueError(f"{error.problem}, near line {mark.line + 1 if mark else 1}") from None
    except yaml.YAMLError as error:
        raise ValueError(str(error).partition("\n")[0]) from None
    return None if root is None else _Converter(2 * len(text) + _MAX_ALIASED_CHARS).convert(root)


@lru_cache(maxsize=1000)  # a site's pages repeat a few flags and weights
def flag_or_number(written: Unquoted) -> bool | int | float | str:
    """Read a scalar as YAML 1.1 does, but leave a date as it is written."""
    with suppress(ValueError, yaml.YAMLError):
        if len(written) <= _MAX_NUMBER_CHARS and isinstance(value := yaml.load(str(written), _LOADER), int | float):
            return value
    return str(written)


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
    """Turns nodes into values, and measures them, since aliases can make a small text stand for an endless value."""

    def __init__(self, max_chars: int) -> None:
        self._room = max_chars

    def convert(self, node: yaml.Node) -> Any:
        self._room -= 1 + (len(node.value) if isinstance(node, yaml.ScalarNode) else 0)
        if self._room < 0:
            raise ValueError("its aliases stand for too many values")
        value = self._untagged(node)
        if not node.tag.startswith(_STANDARD) or node.tag.startswith(_STANDARD + "python/"):
            return Call(node.tag.rpartition(":")[2], [value])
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
