"""What the steps of action.yml run: `index`, and then `gather`, whatever became of the first."""

import gc
import os
import re
import sys
import traceback
from pathlib import Path
from tempfile import mkdtemp

from mdkc_action.errors import MdkcError
from mdkc_action.github.api import has_artifacts
from mdkc_action.github.git_config import configure_git, trust_checkout
from mdkc_action.github.inputs import Inputs, read_inputs
from mdkc_action.github.job import Job, read_event
from mdkc_action.github.modes import run_mode
from mdkc_action.github.reply_artifacts import gather_replies
from mdkc_action.github.result import Result
from mdkc_action.github.runner import add_summary, annotate_all, log, set_outputs
from mdkc_action.github.summary import render_summary
from mdkc_action.messages import count


def index() -> int:
    result, inputs = Result(headline="The index was not delivered."), Inputs()
    try:
        inputs = read_inputs()
        run_mode(Job(inputs, read_event(), result, _prepare(inputs)))
    except (MdkcError, OSError) as error:
        result.say("error", _with_input_names(str(error)))
        if result.report.spend.calls and has_artifacts():
            result.say("notice", "The replies that this run paid for are kept in an artifact, for the next new run.")
    except KeyboardInterrupt:
        result.say("error", "Cancelled. The next run reuses the replies that had arrived.")
    return _publish(result, inputs.strict)


def _with_input_names(message: str) -> str:
    """Inputs reach the pipeline as flags of the same names."""
    return re.sub(r"--(built|from-source|allow-mass-delete)\b", r"the input \1", message.removeprefix("--"))


def _prepare(inputs: Inputs) -> Path:
    (home := Path(os.environ["RUNNER_TEMP"]).resolve() / "mdkc-index").mkdir(exist_ok=True)
    folder = Path(mkdtemp(prefix="use-", dir=home))
    if inputs.api_key:
        os.environ["MDKC_API_KEY"] = inputs.api_key
    os.environ["GIT_TERMINAL_PROMPT"] = "0"
    # An earlier step, such as npm's install, may have pointed git at the repository's own scripts.
    configure_git("core.hooksPath", str(folder / "no-hooks"))
    configure_git("core.fsmonitor", "false")
    configure_git("maintenance.auto", "false")  # or a large commit leaves git repacking behind later steps
    configure_git("gc.auto", "0")
    trust_checkout(Path(inputs.working_directory).resolve(), folder)
    return folder


def _publish(result: Result, strict: bool) -> int:
    findings = result.findings(strict)
    annotate_all(findings)
    log(result.headline)
    if result.changes and (stat := result.changes.stat).documents:
        log(f"{count(stat.documents, 'page')} changed: {stat}; {count(result.report.spend.calls, 'call')}")
    set_outputs(result.outputs() | {"upload-name": result.upload})
    add_summary(render_summary(result, findings))
    return int(any(level == "error" for level, _ in findings))


def main(step: str) -> int:
    try:
        if step == "gather":
            set_outputs(gather_replies(Path(os.environ["MDKC_LEDGER"])))
            return 0
        return index()
    except Exception:  # our own fault, and a traceback can quote a document
        for line in traceback.format_exc().splitlines():
            log(line)
        return 1


if __name__ == "__main__":
    gc.set_threshold(200_000)  # indexing makes many objects and almost no cycles
    sys.exit(main(sys.argv[1]))
