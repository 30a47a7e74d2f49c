"""Typer loads pydantic to convert every option, absent ones too. That would be a third of a hook's time."""

from functools import partial
from typing import Any, Literal, get_args, get_origin, get_type_hints

from typer.core import TyperCommand, TyperGroup


class LazyCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _convert_lazily(self, ctx)
        return super().parse_args(ctx, args)


class LazyGroup(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _convert_lazily(self, ctx)
        return super().parse_args(ctx, args)


def _convert_lazily(command: Any, context: Any) -> None:
    hints = get_type_hints(command.callback)
    for parameter in command.get_params(context):
        parameter.process_value = partial(_process, parameter, hints.get(parameter.name))


def _process(parameter: Any, hint: Any, context: Any, value: Any) -> Any:
    return value if _is_ready(value, parameter, hint) else type(parameter).process_value(parameter, context, value)


def _is_ready(value: Any, parameter: Any, hint: Any) -> bool:
    """Whether the value is a default, or text where text is wanted."""
    if value is None or value == ():
        return not parameter.required
    if isinstance(value, str):
        return hint in (str, str | None) or (get_origin(hint) is Literal and value in get_args(hint))
    if isinstance(value, list | tuple):
        return hint in (list[str], list[str] | None)
    return value is parameter.default and type(value) is hint
