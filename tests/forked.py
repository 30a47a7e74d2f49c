"""Run the real command in a process of its own, forked from one that has the slow libraries loaded already."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

CAN_FORK = sys.platform != "win32"


def run_forked(arguments, cwd, env):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.warmed_up"])
    with tempfile.TemporaryDirectory() as folder:
        process = context.Process(target=_main, args=([str(word) for word in arguments], cwd, env, folder))
        process.start()
        process.join()
        stdout, stderr = (Path(folder, name).read_text("utf-8", "replace") for name in ("1", "2"))
    return subprocess.CompletedProcess(["mdkc-index", *arguments], process.exitcode, stdout, stderr)


def _main(arguments, cwd, env, folder):
    from mdkc_action.cli import main

    for descriptor in (1, 2):
        os.dup2(os.open(f"{folder}/{descriptor}", os.O_WRONLY | os.O_CREAT), descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv[1:] = arguments
    main()
