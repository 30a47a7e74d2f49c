"""The command line. Command modules import what they need as they run, so that start-up pays for one command."""

import gc
import os
import sys


def main() -> None:
    # Start-up and indexing make many objects and almost no cycles; collecting them often only costs time.
    gc.set_threshold(200_000)

    from mdkc_action.cli.app import make_app
    from mdkc_action.cli.output import warn
    from mdkc_action.errors import Exit, MdkcError

    try:
        make_app(sys.argv[1:])(prog_name="mdkc-index")
    except MdkcError as error:
        warn(str(error).replace(os.getcwd() + os.sep, ""))
        sys.exit(error.exit_code)
    except OSError as error:
        warn(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")
        sys.exit(Exit.USAGE)
    finally:
        gc.freeze()  # spares the interpreter a last walk over every object
