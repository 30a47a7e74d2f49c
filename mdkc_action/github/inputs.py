"""The Action's inputs, checked before anything is spent. An empty input is unset."""

import os
import re
from dataclasses import dataclass, field, fields
from pathlib import Path

from mdkc_action.errors import MdkcError
from mdkc_action.github.api import has_artifacts
from mdkc_action.pipeline.plan import Options
from mdkc_action.repo.selection import Shard

MODES = ("artifact", "commit", "check", "write")
# The limits where neither the inputs nor the settings give one.
MAX_CALLS = 2000
MAX_SECONDS = 1800
_AUTHOR = re.compile(r"[^<>\n]*\w[^<>\n]*<[^<>\s]+>")


@dataclass(frozen=True)
class Inputs:
    mode: str = "artifact"
    built: str = ""
    from_source: bool = False
    allow_mass_delete: bool = False
    model: str = ""
    base_url: str = ""
    api_key: str = field(default="", repr=False)
    max_calls: str = ""
    max_seconds: str = ""
    replies_from: str = field(default="", repr=False)
    token: str = field(default="", repr=False)
    working_directory: str = "."
    artifact_name: str = "mdkc-index"
    branch: str = ""
    commit_message: str = "Update the docs index"
    commit_author: str = "github-actions[bot] <41898282+github-actions[bot]@users.noreply.github.com>"
    shard: str = ""
    parts: str = ""
    publish: str = ""
    publish_site: str = ""
    require_enriched: bool = False
    strict: bool = False

    @property
    def flags(self) -> dict[str, str]:
        flags = {name: getattr(self, name) for name in ("model", "base_url", "max_calls", "max_seconds")}
        # Like the other folders, it is named from the job's workspace and not from working-directory.
        return flags | {"built": os.path.abspath(self.built) if self.built else ""}

    @property
    def options(self) -> Options:
        return Options(
            shard=self.share, from_source=self.from_source, allow_mass_delete=self.allow_mass_delete, all_cores=True
        )

    @property
    def share(self) -> Shard | None:
        return Shard.parse(self.shard) if self.shard else None

    @property
    def author(self) -> tuple[str, str]:
        name, _, address = self.commit_author.removesuffix(">").partition("<")
        return name.strip(), address

    def find_parts(self) -> list[Path]:
        if not self.parts:
            return []
        if not (found := sorted(Path(self.parts).resolve().rglob("*-of-*.jsonl"))):
            raise MdkcError(
                f"parts: {self.parts} holds no part. Download them there first, with actions/download-artifact "
                f"and pattern: {self.artifact_name}-part-*"
            )
        return found


def variable(name: str) -> str:
    """Composite actions get no INPUT_* variables, so action.yml passes each input by a name of ours."""
    return f"MDKC_INPUT_{name.upper()}"


def read_inputs() -> Inputs:
    given: dict[str, str | bool] = {}
    for known in fields(Inputs):
        if value := os.environ.get(variable(known.name), "").strip():
            if known.type is bool and value.lower() not in ("true", "false"):
                raise MdkcError(f"{known.name.replace('_', '-')}: should be true or false, not {value}.")
            given[known.name] = value.lower() == "true" if known.type is bool else value
    inputs = Inputs(**given)  # type: ignore[arg-type]
    _check(inputs)
    return inputs


def _check(inputs: Inputs) -> None:
    if inputs.mode not in MODES:
        raise MdkcError(f"mode: {inputs.mode} is not a mode. Choose one of {', '.join(MODES)}.")
    for name, modes in {
        "branch": ("commit",),
        "shard": ("artifact", "commit"),
        "parts": ("artifact", "commit", "write"),
        "replies_from": ("artifact", "commit", "write"),
        "require_enriched": ("check",),
    }.items():
        if getattr(inputs, name) and inputs.mode not in modes:
            raise MdkcError(f"{name.replace('_', '-')}: goes with mode {' or '.join(modes)}, not {inputs.mode}.")
    if inputs.built and inputs.from_source:
        raise MdkcError("from-source: an index comes wholly from the source or from a build. Leave out built.")
    if inputs.publish and inputs.share:
        raise MdkcError("publish: needs the whole index, so it belongs to the job that follows the matrix.")
    if inputs.publish_site and not inputs.publish:
        raise MdkcError("publish-site: goes with publish, which names the site's folder.")
    if inputs.share and inputs.parts:
        raise MdkcError("parts: belongs to the job that follows the matrix, and shard to the matrix. Choose one.")
    if (inputs.mode == "artifact" or inputs.shard) and not has_artifacts():
        raise MdkcError(
            f"{'shard' if inputs.shard else 'mode'}: this needs actions/upload-artifact, which does not run on GitHub "
            "Enterprise Server. Use mode commit or write, in one job."
        )
    if re.search(r'["\\/:<>|*?\r\n]', inputs.artifact_name):
        raise MdkcError('artifact-name: GitHub refuses a name with any of " \\ / : < > | * ?. Choose another.')
    if not _AUTHOR.fullmatch(inputs.commit_author):
        raise MdkcError("commit-author: should be a name and an address, such as Docs Bot <bot@example.com>.")
