"""What version 2 leaked is gone after the first run, and the other replies are kept."""

import json

from tests.fake_model import completion, fields_for
from tests.released import run_version_2
from tests.repository import FILLER


def quoting(request):
    passage = request["messages"][-1]["content"].rpartition("<passage")[2]
    return completion(
        json.dumps(fields_for(request) | {"keywords": ["Zephyrine" if "Zephyrine" in passage else "clay"]})
    )


def test_a_leaked_branch_leaves_the_text_and_the_replies(repo, model):
    branches = "{% if site.internal %}The door opens to Zephyrine.{% else %}Ring the bell.{% endif %}"
    repo.write("_config.yml", "internal: false\n")
    repo.write("a.md", f"---\ntitle: Kiln\n---\n\n## Door\n\n{branches} {FILLER}\n\n## Clay\n\nWedge it. {FILLER}\n")
    model.respond = quoting
    assert run_version_2(repo, *model.flags).returncode == 0
    assert ["Zephyrine"] in [record["keywords"] for record in repo.records()]
    repo.commit()

    report = repo.report(*model.flags)
    assert (report["calls"], report["reused"], report["pending"]) == (1, 1, 0)
    assert "Zephyrine" not in repo.run("export").stdout
    assert "Ring the bell." in repo.run("export").stdout
    assert "Zephyrine" in repo.git("log", "-p", "--text", "--", ".mdkc")
