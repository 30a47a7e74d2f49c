"""The example workflows, run by act as they are written."""

import pytest
import yaml

from tests.github.act import USES
from tests.github.hub import PROJECT
from tests.github.under_act import ACT_FOR_RELEASE
from tests.repository import page

pytestmark = pytest.mark.parametrize("hub", [ACT_FOR_RELEASE], indirect=True)


def run_example(hub, model, name):
    workflow = (PROJECT / "examples/workflows" / f"{name}.yml").read_text()
    return hub.run_workflow(workflow, MDKC_BASE_URL=model.url)


def test_a_three_way_matrix_commits_what_one_run_would(hub, model):
    for name in "cdefgh":
        hub.author.write(f"docs/{name}.md", page(name, "Pots"))
    hub.push()
    hub.event.name = "workflow_dispatch"
    run_example(hub, model, "matrix")
    assert len(model.take()) == 9
    assert {f"mdkc-index-part-{number}-of-3" for number in (1, 2, 3)} < hub.uploaded().keys()
    hub.author.run("--model", "gpt-6-luna", "--base-url", model.url)
    assert hub.clone().index_files() == hub.author.index_files()


def test_the_starter_commits_without_a_model(hub, model):
    run_example(hub, model, "commit")
    assert (len(hub.clone().records()), model.take()) == (3, [])


def test_a_protected_main_gets_its_index_on_another_branch(hub, model):
    hub.protect("main")
    run_example(hub, model, "index-branch")
    assert len(hub.clone("docs-index").records()) == len(model.take()) == 3


def test_a_pull_request_gets_its_index(hub, model):
    hub.author.git("switch", "-qc", "topic")
    hub.open_pull_request()
    run_example(hub, model, "pull-request")
    hub.clone("topic").run("--check", "--require-enriched")


def test_a_later_step_gets_the_feed(hub, model):
    assert "| 3 changes in /" in run_example(hub, model, "write").log


def test_the_pages_example_adds_llms_txt_to_the_folder_that_it_uploads(hub):
    """The site's build and the steps that need GitHub Pages itself are replaced."""
    hub.author.write("mkdocs.yml", "site_name: Garden\nsite_url: https://example.com/\n")
    hub.push()
    workflow = yaml.safe_load((PROJECT / "examples/workflows/pages.yml").read_text())
    checkout, _, index, upload = workflow["jobs"]["build"]["steps"]
    show = {"run": f"cat {upload['with']['path']}/llms.txt"}
    workflow["jobs"] = {"build": workflow["jobs"]["build"] | {"steps": [checkout, index, show]}}
    workflow["on"] = workflow.pop(True)  # YAML 1.1 reads `on` as true
    assert "(https://example.com/a/index.md)" in hub.run_workflow(yaml.safe_dump(workflow)).log


def test_two_uses_install_once_and_leave_the_job_as_it_was(hub, model):
    workflow = (PROJECT / "examples/workflows/artifact.yml").read_text()
    state = "{ echo $PATH; env | grep -E '^(PYTHON|VIRTUAL_ENV|LD_|GIT_|MDKC_)' | sort; git status --short; }"
    step = f"      - uses: {USES}"
    workflow = workflow.replace(step, f'      - run: |\n          {state} > "$RUNNER_TEMP/before"\n{step}') + (
        "      - run: |\n"
        f'          {state} | diff "$RUNNER_TEMP/before" -\n'
        '          echo "PIP_FIND_LINKS=$RUNNER_TEMP" >> "$GITHUB_ENV"\n'
        f"      - uses: {USES}\n"
        "        with: {mode: commit}\n"
    )
    hub.run_workflow(workflow, MDKC_BASE_URL=model.url)
    assert [record["enriched_by"] for record in hub.clone().records()] == ["gpt-6-luna"] * 3
    assert len(model.take()) == 3
