"""action.yml, the code, the docs, the examples and requirements.txt say the same."""

import re
import subprocess
import tomllib
from dataclasses import fields
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from mdkc_action.github.inputs import Inputs, variable
from mdkc_action.github.install import FOR_BUILT_SITES
from mdkc_action.github.result import Result
from mdkc_action.setup.workflow import starter_workflow
from tests.github.act import TOOLS, USES
from tests.github.hub import ACTION, PROJECT, STEPS

WORKFLOWS = sorted([*PROJECT.glob("examples/workflows/*.yml"), *PROJECT.glob(".github/workflows/*.yml")])
DEFINITION = (PROJECT / "action.yml").read_text()


def documented(heading):
    section = (PROJECT / "docs/reference/action.md").read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"(?m)^\| `([\w-]+)` \| (.*?) \|", section)


def test_every_input_reaches_the_code_with_its_default_and_is_documented():
    *for_the_code, for_the_scripts = ACTION["inputs"]
    assert [name.replace("-", "_") for name in for_the_code] == [field.name for field in fields(Inputs)]
    assert STEPS["present"]["env"] == {variable(for_the_scripts): f"${{{{ inputs.{for_the_scripts} }}}}"}
    assert [name for name, _ in documented("Inputs")] == list(ACTION["inputs"])
    for field, (name, shown) in zip(fields(Inputs), documented("Inputs")[:-1], strict=True):
        default = ACTION["inputs"][name].get("default", "")
        assert STEPS["index"]["env"][variable(field.name)] == f"${{{{ inputs.{name} }}}}"
        assert default == (str(field.default).lower() if field.type is bool else field.default)
        assert not default or shown.strip("`") in (default, default.partition(" <")[0])
    assert set(re.findall(r"\binputs\.([\w-]+)", DEFINITION)) == ACTION["inputs"].keys()


def test_every_output_comes_from_the_code_and_is_documented():
    assert list(ACTION["outputs"]) == list(Result().outputs()) == [name for name, _ in documented("Outputs")]
    for name, output in ACTION["outputs"].items():
        assert output["value"] == f"${{{{ steps.index.outputs.{name} }}}}"


def test_no_script_has_an_expression_pasted_into_it():
    scripts = [step["run"] for step in ACTION["runs"]["steps"] if "run" in step]
    assert scripts and all("${{" not in script and " -I " in script for script in scripts)


def test_every_script_lets_setup_pythons_build_find_its_library():
    later = ACTION["runs"]["steps"][ACTION["runs"]["steps"].index(STEPS["python"]) :]
    assert all("LD_LIBRARY_PATH" in str(step) for step in later if "run" in step)


@pytest.mark.parametrize("file", WORKFLOWS, ids=lambda file: file.name)
def test_workflows_use_only_inputs_and_outputs_that_exist(file):
    workflow = yaml.safe_load(file.read_text())
    assert workflow["permissions"] == {}
    steps = [step for job in workflow["jobs"].values() for step in job["steps"]]
    assert {name for step in steps if step.get("uses") in (USES, "./") for name in step["with"]} <= {*ACTION["inputs"]}
    assert set(re.findall(r"steps\.index\.outputs\.([\w-]+)", file.read_text())) <= ACTION["outputs"].keys()


def test_each_other_action_is_pinned_to_one_commit_everywhere():
    text = DEFINITION + "".join(file.read_text() for file in WORKFLOWS)
    pins = set(re.findall(r"uses: (.*)", text)) - {USES, "./"}
    assert all(re.fullmatch(r"[\w/-]+@[0-9a-f]{40} # v[\d.]+", pin) for pin in pins)
    assert len({pin.partition("@")[0] for pin in pins}) == len(pins)


def test_no_other_action_is_of_a_version_that_runs_on_the_retired_node_20():
    first_on_node_24 = {"checkout": 5, "setup-python": 6, "upload-artifact": 6, "download-artifact": 7}
    first_on_node_24 |= {"deploy-pages": 5, "upload-pages-artifact": 5}
    files = [PROJECT / "action.yml", PROJECT / "README.md", *WORKFLOWS, *PROJECT.glob("docs/**/*.md")]
    text = "".join(file.read_text("utf-8") for file in files)
    used = set(re.findall(r"uses: actions/([\w-]+)@(?:\w+ # )?v(\d+)", text))
    assert {name for name, _ in used} == first_on_node_24.keys()
    assert [name for name, major in used if int(major) < first_on_node_24[name]] == []


def test_the_starter_is_the_commit_example_for_any_branch_name():
    assert starter_workflow(USES, "main") == (PROJECT / "examples/workflows/commit.yml").read_text()
    for branch, pattern in {"no": "no", "1.10": "1.10", "a,b]#'\"{é}": "a,b]#'\"{é}", "!c++": r"\!c\+\+"}.items():
        workflow = yaml.safe_load(starter_workflow("me/tool@a#b", branch))
        assert workflow[True]["push"]["branches"] == [pattern]  # YAML 1.1 reads `on` as true
        assert workflow["jobs"]["index"]["steps"][1]["uses"] == "me/tool@a#b"


def test_requirements_pin_and_hash_every_dependency_of_the_action():
    text = (PROJECT / "requirements.txt").read_text()
    assert "://" not in text
    pins = {}
    for line in text.replace("\\\n", "").splitlines():
        requirement, *hashes = line.split("--hash=sha256:")
        pin = Requirement(requirement.strip())
        (specifier,) = pin.specifier
        assert hashes and specifier.operator == "=="
        pins[pin.name] = specifier.version
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    built = project["optional-dependencies"]["built"]
    assert tuple(Requirement(dependency).name for dependency in built) == FOR_BUILT_SITES
    for dependency in project["dependencies"] + built:
        wanted = Requirement(dependency)
        version = pins.get(canonicalize_name(wanted.name))
        assert version and version in wanted.specifier, f"{wanted}: lock again, as docs/development.md says"


@pytest.mark.action_tools
@pytest.mark.skipif(not TOOLS, reason="set MDKC_TEST_ACTION_TOOLS to a folder made by .ci/action-tools install")
@pytest.mark.parametrize(
    "command",
    [
        ["actionlint", *WORKFLOWS],
        ["zizmor", "--offline", "--strict-collection", "--config", ".github/zizmor.yml", "action.yml", *WORKFLOWS],
        ["check-jsonschema", "--builtin-schema", "vendor.github-actions", "action.yml"],
        ["check-jsonschema", "--builtin-schema", "vendor.github-workflows", *WORKFLOWS],
        ["check-jsonschema", "--builtin-schema", "vendor.readthedocs", "examples/readthedocs.yaml"],
        ["check-jsonschema", "--builtin-schema", "vendor.gitlab-ci", "examples/gitlab-ci.yml"],
    ],
    ids=["actionlint", "zizmor", "action schema", "workflow schema", "Read the Docs schema", "GitLab schema"],
)
def test_the_linters_find_nothing(command):
    done = subprocess.run([Path(TOOLS, "bin", command[0]), *command[1:]], cwd=PROJECT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
