import json

import pytest

from tests.fake_embedder import FakeEmbedder
from tests.fake_model import error
from tests.repository import FILLER

toktok = pytest.importorskip("toktok", reason="needs the eval extra")

PLANTS = ["rose", "tulip", "fern", "oak", "mint", "leek", "kale", "iris"]


def answer(plant):
    return f"Sow {plant} in March, and give each {plant} a cane for the {plant} to climb."


@pytest.fixture
def garden(repo):
    for plant in PLANTS:
        repo.write(f"docs/{plant}.md", f"# Guide\n\n## Sowing\n\n{answer(plant)} {FILLER}\n")
    ask(repo, *({"question": f"{p}?", "gold": [{"path": f"docs/{p}.md", "text": answer(p)}]} for p in PLANTS))
    repo.run()
    repo.commit()
    return repo


def ask(repo, *questions):
    repo.write("q.jsonl", "".join(json.dumps({"id": f"q{n}"} | one) + "\n" for n, one in enumerate(questions)))


def findings(repo, *flags, before=(), **options):
    return json.loads(repo.run(*before, "eval", repo.root / "q.jsonl", "--json", *flags, **options).stdout)


def test_the_current_index_is_scored_with_a_word_of_caution(garden):
    header, row, _, last = garden.run("eval", "q.jsonl").stdout.splitlines()
    assert header.split()[:2] == ["chunks", "rec@512t"]
    assert row.split()[:5] == ["index", "8", "100.0", "[100.0,", "100.0]"]
    assert last.startswith("8 questions: too few questions to tell")


def test_fail_under_is_a_check(garden):
    garden.git("rm", "-q", "docs/rose.md")
    garden.run()
    assert "such as docs/rose.md" in garden.run("eval", "q.jsonl", "--fail-under", "87.5").stderr
    assert "mrr is 87.50, under 88" in garden.run("eval", "q.jsonl", "--fail-under=88", "--metric=MRR", code=1).stderr


def test_gold_text_that_has_left_its_document_is_pointed_out(garden):
    assert garden.run("eval", "q.jsonl").stderr == ""
    garden.edit("docs/fern.md", answer("fern"), "Ferns grow from spores.")
    garden.run()
    assert "not in its document for 1 question, such as q2" in garden.run("eval", "q.jsonl").stderr


def test_a_baseline_fails_only_what_is_clearly_worse(garden):
    garden.git("rm", "-q", "docs/rose.md")
    garden.run()
    lines = garden.run("eval", "q.jsonl", "--baseline", "HEAD", timeout=100).stdout  # a whole process, exit and all
    assert "index against HEAD: -12.5 [-37.5, +0.0] rec@512t, too few questions to tell" in lines
    assert "1 question did worse than at HEAD: q0" in lines
    for plant in PLANTS[1:]:
        garden.write(f"docs/{plant}.md", f"# Guide\n\n{FILLER}\n")
    garden.run()
    assert "100.0 points worse than at HEAD" in garden.run("eval", "q.jsonl", "--baseline", "HEAD", code=1).stderr


def test_rankings_stay_in_scope_and_fill_the_budget(garden):
    garden.write("docs/long.md", "".join(f"## Part {n}\n\n{FILLER} {'rose' * (n == 50)}\n\n" for n in range(90)))
    garden.run()
    gold = [{"path": "docs/long.md"}]
    ask(
        garden, {"question": "rose", "scope": "docs/long.md", "gold": gold}, {"id": 7, "question": "rose", "gold": gold}
    )
    garden.run("eval", "q.jsonl", "--rankings", "out/r.jsonl")
    scoped, whole = map(json.loads, garden.read("out/r.jsonl").splitlines())
    records = {record["chunk_id"]: record for record in garden.records()}
    ranked = [records[chunk_id] for chunk_id in scoped["chunk_ids"]]
    assert (scoped["id"], ranked[0]["section_path"][-1]) == ("q0", "Part 50")
    assert {record["path"] for record in ranked} == {"docs/long.md"}
    assert sum(toktok.batch_count([record["text"] for record in ranked])) >= 1024
    searched = json.loads(garden.run("search", "rose", "--json").stdout)
    assert whole == {"id": 7, "chunk_ids": [hit["chunk_id"] for hit in searched]}


def test_free_arms_call_nothing_and_change_nothing(garden, model):
    garden.write("docs/long.md", "# Long\n\n" + f"{FILLER}\n\n" * 20)
    garden.run()
    garden.commit()
    found = findings(garden, "--arm", "free", "--arm", "max-chars=60", before=model.flags)
    chunks = {arm["name"]: arm["chunks"] - 8 for arm in found["arms"]}
    assert chunks.pop("max-chars=60") >= 20
    assert chunks == {
        "index": 2,
        "no-prefix": 2,
        "section-path": 2,
        "max-chars=1000": 3,
        "windows-512c": 4,
        "windows-256t": 2,
        "paragraphs": 2,
    }
    assert [one["against"] for one in found["comparisons"]] == ["index"] * 7
    assert model.take() == []
    assert garden.git("status", "--porcelain") == ""


def test_arms_differ_in_what_they_index(garden, model):
    garden.write("docs/a.md", f"# Orchard\n\n## Pears\n\n{FILLER}\n\n## Plums\n\nLate frost hurts them. {FILLER}\n")
    garden.run(*model.flags)
    [plums] = [record for record in garden.records() if "frost" in record["text"]]
    gold = [{"path": "docs/a.md", "text": "Late frost hurts them."}]
    ask(garden, {"question": "orchard", "gold": gold}, {"question": plums["keywords"][0], "gold": gold})
    model.take()
    found = findings(garden, "--arm", "no-prefix,section-path,enriched")
    assert [arm["rec@512t"]["mean"] for arm in found["arms"]] == [100, 0, 50, 100]
    assert model.take() == []


def test_paid_arms_pay_only_when_asked_and_only_once(garden, model):
    refused = garden.run(*model.flags, "eval", "q.jsonl", "--arm", "enriched", code=2)
    assert "8 of 8 chunks have no enrichment. To make those calls, name a model and add --pay." in refused.stderr
    assert model.take() == []
    found = findings(garden, "--arm", "enriched,merged", "--pay", before=model.flags)
    assert [arm["name"] for arm in found["arms"]] == ["index", "enriched", "merged"]
    assert len(model.take()) == 8
    assert garden.git("status", "--porcelain") == ""
    assert garden.report(*model.flags)["pending"] == 0
    assert model.take() == []


def test_a_half_enriched_arm_gets_no_score(garden, model):
    model.respond = lambda request: error(401, "no")
    result = garden.run(*model.flags, "eval", "q.jsonl", "--arm", "enriched", "--pay", code=2)
    assert "have no enrichment" in result.stderr
    assert "401" in result.stderr
    assert result.stdout == ""


def test_eval_takes_searchs_mode(garden):
    garden.write("docs/cars.md", "# Guide\n\nWash the car, and park the car.\n")
    garden.run()
    ask(garden, {"question": "automobile", "gold": [{"path": "docs/cars.md"}]})
    with FakeEmbedder() as embedder:
        hybrid = findings(garden, "--mode", "hybrid", *embedder.flags)
    assert [found["arms"][0]["hit@1"]["mean"] for found in (findings(garden), hybrid)] == [0, 100]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--arm", "windows"], "should be free, or one of no-prefix"),
        (["--fail-under", "0.42"], "should be points"),
        (["--metric", "f1"], "should be one of rec@512t"),
        (["--pay"], "--pay goes with a model"),
        (["--baseline", "nowhere"], "neither a revision nor an index"),
        (["--rankings", "q.jsonl"], "holds something else"),
    ],
)
def test_bad_usage_is_explained(garden, flags, message):
    assert message in garden.run("eval", "q.jsonl", *flags, code=2).stderr


def test_an_artifact_can_be_scored_but_arms_need_the_documents(garden, tmp_path):
    garden.run("export", "-o", str(artifact := tmp_path / "downloads/chunks.jsonl"))
    elsewhere = ("-C", str(artifact.parent), "--index", artifact.name)
    assert findings(garden, *elsewhere, "--baseline", artifact.name)["arms"][0]["rec@512t"]["mean"] == 100
    assert (
        "no documents in"
        in garden.run("eval", garden.root / "q.jsonl", *elsewhere, "--arm", "paragraphs", code=2).stderr
    )


def test_paths_from_the_wrong_folder_are_an_error_and_not_a_zero(garden):
    ask(garden, {"question": "rose", "gold": [{"path": "rose.md"}]})
    assert "as in docs/fern.md" in garden.run("eval", garden.root / "q.jsonl", code=2).stderr


def test_questions_with_no_answer_score_only_the_doubt(garden):
    answered = {"question": "sow a rose", "gold": "docs/rose.md"}
    ask(garden, {"question": "sow with Zigbee", "gold": []}, answered, {"question": "sow in the wind", "gold": []})
    found = findings(garden, "--rankings", "r.jsonl")
    assert (found["questions"], found["arms"][0]["mrr"]["mean"], found["misses"]) == (1, 100, [])
    assert found["not_relevant"] == {"with_answer": 0, "with_no_answer": 1, "questions_with_no_answer": 2}
    assert "false for 1 of the 2 questions with no answer, and for 0 of" in garden.run("eval", "q.jsonl").stdout
    ask(garden, {"question": "sow with Zigbee", "gold": []})
    assert "no question has an answer" in garden.run("eval", "q.jsonl", code=2).stderr
