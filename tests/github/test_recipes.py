"""The recipes for a Sphinx site, with real Sphinx. All their commands are run, but for those that install it and us."""

import os
import re
import shutil

import pytest
import yaml

from tests.github.hub import PROJECT
from tests.github.under_act import ACT
from tests.repository import FILLER

pytest.importorskip("sphinx", reason="needs the extra test-sites")

CONFIGURATION = """
import os, sys
sys.path.insert(0, os.path.dirname(__file__))
project = "Garden"
extensions = ["sphinx.ext.autodoc"]
"""
CONTENTS = f"""
Welcome
=======

{FILLER}

.. toctree::
   :caption: Guides

   water
   soil

.. toctree::
   :caption: Reference

   api
"""


@pytest.fixture
def docs(repo):
    repo.write("docs/conf.py", CONFIGURATION)
    repo.write("docs/index.rst", CONTENTS)
    for name in ("Water", "Soil"):
        repo.write(f"docs/{name.lower()}.rst", f"{name}\n=====\n\nAll about {name}. {FILLER}\n")
    repo.write("docs/api.rst", "API\n===\n\n.. autofunction:: garden.sow\n")
    repo.write("docs/garden.py", f'def sow(depth=2):\n    """Put seeds in a tray. {FILLER}"""\n')
    repo.commit()
    return repo


def recipe(name):
    return yaml.safe_load((PROJECT / "examples" / name).read_text())


def assert_only_the_first_build_pays(deploy, model, site):
    """`deploy` builds on a clean machine, and puts the result at `site`."""
    deploy()
    assert len(model.take()) >= 4
    listing = (site / "llms.txt").read_text()
    assert listing.startswith("# Garden")
    assert re.findall(r"(?m)^(?:## |- \[)([^]\n]+)", listing) == (
        ["Pages", "Welcome", "Guides", "Water", "Soil", "Reference", "API"]
    )
    assert "Put seeds in a tray" in (site / "api.html.md").read_text()
    deploy()
    assert model.take() == []
    assert (site / "llms.txt").read_text() == listing and "Summary" in listing


def clean_clone(docs):
    return docs.clone(docs.root.with_name(f"clone-{len(os.listdir(docs.root.parent))}"), "--depth=1")


def upload(folder, site):
    shutil.rmtree(site, ignore_errors=True)
    shutil.copytree(folder, site)


def test_read_the_docs(docs, model, host):
    settings = recipe("readthedocs.yaml")

    def deploy(version="latest", **variables):
        work = clean_clone(docs)
        env = {"MDKC_MODEL": "fake", "MDKC_BASE_URL": model.url, "READTHEDOCS_OUTPUT": str(work.root / "_readthedocs")}
        env |= {"READTHEDOCS_CANONICAL_URL": f"{host.url}en/{version}/"} | variables
        source = os.path.dirname(settings["sphinx"]["configuration"])
        work.shell("sphinx-build", "-b", "html", "-d", "docs/_build/doctrees", source, "_readthedocs/html")
        for command in settings["build"]["jobs"]["post_build"]:
            work.shell("sh", "-c", command, env=env)
        upload(work.root / "_readthedocs/html", host.folder / "en" / version)

    assert_only_the_first_build_pays(deploy, model, host.folder / "en/latest")
    docs.edit("docs/soil.rst", "All about", "More about")
    docs.commit()
    model.respond = lambda request: (401, {"error": {"message": "Wrong key."}})
    deploy("v2", MAIN_DOCS_URL=f"{host.url}en/latest/")
    assert {"More about" in str(request) for request in model.take()} == {True}
    assert "More about Soil" in (host.folder / "en/v2/llms-full.txt").read_text()


def test_gitlab(docs, model, host):
    job = recipe("gitlab-ci.yml")["pages"]
    runs = iter([{"FIRST_BUILD": "true"}, {}])

    def deploy():
        work = clean_clone(docs)
        env = {"MDKC_MODEL": "fake", "MDKC_BASE_URL": model.url, "CI_PAGES_URL": f"{host.url}garden"}
        work.shell("sh", "-ec", "\n".join(job["script"]), env=env | next(runs))
        upload(work.root / job["artifacts"]["paths"][0], host.folder / "garden")

    assert_only_the_first_build_pays(deploy, model, host.folder / "garden")
    assert len(host.asked) == 1


@pytest.mark.parametrize("hub", [ACT], indirect=True)
def test_github_pages(docs, hub, model, host):
    """The steps that need GitHub Pages itself are replaced by a copy to the host."""
    workflow = recipe("workflows/sphinx-pages.yml")
    job = workflow["jobs"]["build"]
    checkout, _, _, build, index, to_pages = job["steps"]
    to_host = {"run": f'rm -rf "$HOST" && cp -r {to_pages["with"]["path"]} "$HOST"'}
    job |= {"steps": [checkout, build, index, to_host], "env": {"MDKC_SITE_URL": f"{host.url}garden/"}}
    workflow |= {"jobs": {"build": job}, "on": workflow.pop(True)}  # YAML 1.1 reads `on` as true

    def deploy():
        hub.github.artifacts.clear()
        hub.run_workflow(yaml.safe_dump(workflow), MDKC_BASE_URL=model.url, HOST=host.folder / "garden")

    assert_only_the_first_build_pays(deploy, model, host.folder / "garden")
