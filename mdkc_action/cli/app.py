"""Every command, by name."""

from collections.abc import Callable, Sequence

import typer

from mdkc_action.cli import diff, evaluate, mcp, publish, read, search, setup, update
from mdkc_action.cli.dashed_query import DashedQueryCommand
from mdkc_action.cli.options import with_groups

COMMANDS: dict[str, Callable[..., None]] = {
    "init": setup.init_command,
    "hook": setup.hook_command,
    "merge-driver": setup.merge_driver_command,
    "export": read.export_command,
    "show": read.show_command,
    "doctor": read.doctor_command,
    "schema": read.schema_command,
    "search": search.search_command,
    "eval": evaluate.eval_command,
    "diff": diff.diff_command,
    "combine": update.combine_command,
    "sync": diff.sync_command,
    "publish": publish.publish_command,
    "mcp": mcp.mcp_command,
}


def make_app(arguments: Sequence[str] = ()) -> typer.Typer:
    """Typer takes time to build each command, so arguments that start with a command's name get only that one."""
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,  # its tracebacks print local variables, keys among them
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback(invoke_without_command=True)(with_groups(update.update_command))
    for name in COMMANDS.keys() & arguments[:1] or COMMANDS:
        app.command(name, cls=DashedQueryCommand if name == "search" else None)(with_groups(COMMANDS[name]))
    return app
