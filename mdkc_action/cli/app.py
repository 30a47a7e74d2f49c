"""Every command, by name."""

from importlib import import_module

import typer

from mdkc_action.cli.lazy import LazyCommand, LazyGroup
from mdkc_action.cli.run import run

# Command -> the module in this package that defines `<name>_command`.
COMMANDS = {
    "init": "setup",
    "hook": "setup",
    "merge-driver": "setup",
    "export": "read",
    "show": "read",
    "schema": "read",
    "search": "search",
    "eval": "evaluate",
    "diff": "diff",
    "combine": "combine",
    "sync": "sync",
    "mcp": "mcp",
}


def make_app(arguments: list[str]) -> typer.Typer:
    """Typer inspects every command that it is given, so it gets only those that these arguments can reach."""
    app = typer.Typer(
        cls=LazyGroup,
        add_completion=False,
        pretty_exceptions_enable=False,  # its tracebacks print local variables, keys among them
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback(invoke_without_command=True)(run)
    named = [name for name in COMMANDS if name in arguments]
    misspelt = bool(arguments) and not arguments[0].startswith("-") and not named
    for name in COMMANDS if misspelt or {"-h", "--help"}.intersection(arguments) else named:
        module = import_module(f"mdkc_action.cli.{COMMANDS[name]}")
        app.command(name, cls=LazyCommand)(getattr(module, f"{name.replace('-', '_')}_command"))
    return app
