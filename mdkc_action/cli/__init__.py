"""The command line. Command modules import what they need as they run, so that start-up pays for one command."""

import gc
import os
import re
import sys

from mdkc_action.cli.output import warn
from mdkc_action.errors import Exit, MdkcError

_INTERRUPTED = 130


def main() -> None:
    # Start-up and indexing make many objects and almost no cycles; collecting them often only costs time.
    gc.set_threshold(200_000)
    try:
        sys.exit(_run(sys.argv[1:]))
    except MdkcError as error:
        warn(_with_short_paths(str(error)))
        sys.exit(error.exit_code)
    except OSError as error:
        warn(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")
        sys.exit(Exit.USAGE)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    finally:
        gc.freeze()  # spares the interpreter a last walk over every object


def _run(arguments: list[str]) -> int:
    """The everyday commands have no options to parse, and loading the parser would double their time."""
    if arguments in ([], ["--changed"]):
        from mdkc_action.cli.everyday import run_update
        from mdkc_action.workspace import open_workspace

        return run_update(open_workspace())
    if arguments == ["--check"]:
        from mdkc_action.cli.everyday import run_check
        from mdkc_action.workspace import open_workspace

        return run_check(open_workspace(read_only=True))
    if arguments == ["hook"]:
        from mdkc_action.cli.hook import run_hook
        from mdkc_action.workspace import open_workspace

        return run_hook(open_workspace(staged=True))
    from mdkc_action.cli.app import make_app

    # On Windows typer would expand patterns and %NAMES%, even quoted ones.
    return int(make_app(arguments)(arguments, prog_name="mdkc-index", windows_expand_args=False))


def _with_short_paths(message: str) -> str:
    """Write the paths that lie in the current folder from there."""
    here = os.getcwd()
    return message if here == os.path.dirname(here) else re.sub(rf"(?<![^\s'(]){re.escape(here + os.sep)}", "", message)
