"""The few functions of JavaScript and Node with which configurations put their values together."""

import posixpath
from collections.abc import Callable
from typing import Any
from urllib.parse import urljoin

from mdkc_action.readers.javascript.operations import (
    Scalar,
    as_string,
    equals,
    has_known_positions,
    spread_into,
    truth,
)
from mdkc_action.readers.values import (
    OTHER_KEYS,
    UNKNOWN,
    Call,
    Perhaps,
    alternatives,
    bounded,
    forget_items,
    perhaps,
)

Apply = Callable[[Any, list[Any], bool], Any]
"""Gives the result of calling a function with arguments. It is told whether the call certainly happens."""

CHANGING_METHODS = ("push", "unshift", "splice", "pop", "shift", "sort", "reverse", "fill", "copyWithin")


def call_function(name: str, arguments: list[Any], working_folder: str) -> Any:
    """Give the result of a built-in function, or NotImplemented for one that is not known here."""
    texts = all(isinstance(argument, str) for argument in arguments)
    match name, arguments:
        case "process.cwd", []:
            return working_folder
        case "path.join" | "path.posix.join", [_, *_] if texts:
            return bounded(posixpath.normpath("/".join(filter(None, arguments))))
        case "path.resolve", _ if texts:
            return bounded(posixpath.normpath(posixpath.join(working_folder, *arguments)))
        case "path.dirname", [str(path)]:
            return posixpath.dirname(path)
        case "url.fileURLToPath", [str(address)]:
            return address.removeprefix("file://")
        case "URL", [str(address), *base] if texts:
            try:
                return bounded(urljoin(base[0], address)) if base else address
            except ValueError:
                return UNKNOWN
        case "Object.freeze" | "Promise.resolve", [value]:
            return value
        case "String", [value]:
            return as_string(value)
        case "Boolean", [value, *_]:
            return UNKNOWN if truth(value) is None else truth(value)
        case "Object.keys", [dict(mapping)]:
            return _listed(mapping, lambda key: key)
        case "Object.values", [dict(mapping)]:
            return _listed(mapping, mapping.get)
        case "Object.entries", [dict(mapping)]:
            return _listed(mapping, lambda key: [key, mapping[key]])
        case "Object.fromEntries", [list(pairs)] if all(_is_pair(pair) for pair in pairs):
            return dict(pairs)
        case "Object.assign", [dict(target), *sources]:
            for source in sources:
                spread_into(target, source)
            return target
    return NotImplemented


def call_method(owner: str | list[Any], name: str, arguments: list[Any], apply: Apply) -> Any:
    """Give the result of a method of a text or a list."""
    match name, arguments:
        case "slice", [int(start)] if has_known_positions(owner):
            return owner[start:]
        case "slice", [int(start), int(end)] if has_known_positions(owner):
            return owner[start:end]
    if isinstance(owner, str):
        return _text_method(owner, name, arguments)
    return bounded(_list_method(owner, name, arguments, apply))


def _text_method(text: str, name: str, arguments: list[Any]) -> Any:
    match name, arguments:
        case "toString", []:
            return text
        case "trim", []:
            return text.strip()
        case "toLowerCase", []:
            return text.lower()
        case "toUpperCase", []:
            return text.upper()
        case "startsWith", [str(start)]:
            return text.startswith(start)
        case "endsWith", [str(end)]:
            return text.endswith(end)
        case "includes", [str(part)]:
            return part in text
        case "split", [str(separator)] if separator:
            return text.split(separator)
        case "replace", [str(old), str(new)] if "$" not in new:
            return bounded(text.replace(old, new, 1))
    return UNKNOWN


def _list_method(items: list[Any], name: str, arguments: list[Any], apply: Apply) -> Any:
    match name, arguments:
        case "push" | "unshift", _ if bounded(items) is items:
            position = len(items) if name == "push" else 0
            items[position:position] = arguments
        case "concat", _:
            return _flatten([items, *arguments])
        case "flat", []:
            return _flatten(items)
        case "map" | "forEach", [function]:
            results = _results(items, function, apply)
            return results if name == "map" else None
        case "flatMap", [function]:
            return _flatten(_results(items, function, apply))
        case "filter" | "find", [function]:
            pairs = zip(list(items), _results(items, function, apply), strict=True)
            kept = [item if truth(result) else perhaps(item) for item, result in pairs if truth(result) is not False]
            first = None if not kept else kept[0] if has_known_positions(kept[:1]) else UNKNOWN
            return kept if name == "filter" else first
        case "includes", [item] if isinstance(item, Scalar):
            found = {truth(equals(one, item)) for one in items}
            return UNKNOWN if None in found or not has_known_positions(items) else True in found
        case _ if name in CHANGING_METHODS:
            forget_items(items)
    return UNKNOWN


def _results(items: list[Any], function: Any, apply: Apply) -> list[Any]:
    """Call a function for each item. One that the list may lack gives a result that may be lacking."""
    results, is_placed = [], True
    for index, item in enumerate(list(items)):
        is_certain = not isinstance(item, Perhaps)
        result = apply(
            function, [item if is_certain else item.item, index if is_placed else UNKNOWN, items], is_certain
        )
        results.append(result if is_certain else perhaps(result))
        is_placed &= is_certain
    return results


def _flatten(items: list[Any]) -> Any:
    flat: list[Any] = []
    for item in items:
        choices = alternatives(item.item if isinstance(item, Perhaps) else item)
        is_certain = len(choices) == 1 and not isinstance(item, Perhaps)
        for choice in choices:
            # A package's function may give a list or one thing, but a plugin's options are never lost in it.
            is_sure = is_certain and (truth(choice) is not None or (isinstance(choice, Call) and choice.options()))
            more = choice if isinstance(choice, list) else [choice]
            flat += more if is_sure else map(perhaps, more)
        if bounded(flat) is UNKNOWN:
            return UNKNOWN
    return flat


def _listed(mapping: dict[str, Any], item_for: Callable[[str], Any]) -> list[Any]:
    """List an object's keys as JavaScript orders them, with the whole numbers first."""
    numbers = sorted((key for key in mapping if key.isdecimal() and key == str(int(key[:9]))), key=int)
    keys = dict.fromkeys([*numbers, *mapping])
    if OTHER_KEYS in mapping:
        return [perhaps(UNKNOWN if key == OTHER_KEYS else item_for(key)) for key in keys]
    return list(map(item_for, keys))


def _is_pair(pair: Any) -> bool:
    return isinstance(pair, list) and len(pair) == 2 and isinstance(pair[0], str)
