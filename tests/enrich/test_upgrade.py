"""The replies in an older chunker's records go to the chunks that hold their text now."""

import json

import pytest

from tests.chunking.pages import REPOT, WATER
from tests.fake_model import completion, fields_for
from tests.released import run_version_2

FIRST = f'<div class="frame">\n\nRelease {{{{ site.release }}}}. {WATER}\n\n</div>'
SECOND = f"{REPOT} {{% if site.internal %}}Codename zephyr.{{% endif %}}"
SOURCE = f"---\n---\n# A\n\n{FIRST}\n\n## B\n\n{SECOND}\n"


def write_older_index(repo, summaries, is_merged=False):
    """Commit the records of a chunker that left tags and templates as they were written."""
    repo.write("_config.yml", "release: 4.2\n")
    repo.write("a.md", SOURCE)
    repo.run()
    texts = [f"# A\n\n{FIRST}", f"## B\n\n{SECOND}"]
    records = [
        record | {"text": text, "summary": summary, "enriched_by": "old", "enrichment_key": summary, "chunker": 2}
        for record, text, summary in zip(repo.records(), texts, summaries, strict=True)
    ]
    if is_merged:
        records = [records[0] | {"text": "\n\n".join(texts), "parts": records, "next_chunk_id": None}]
    repo.write(".mdkc/chunks/a.md.jsonl", "".join(json.dumps(one, separators=(",", ":")) + "\n" for one in records))
    repo.commit()


def kept(repo):
    repo.run()
    return [record["summary"] for record in repo.records() if record["enriched_by"] == "old"]


@pytest.mark.parametrize("where", ["index", "merged records", "history"])
def test_a_reply_that_quotes_dropped_markup_is_kept_in_a_fresh_clone(repo, tmp_path, where):
    summaries = ["A frame with the site release", "Repotting, if internal"]
    write_older_index(repo, summaries, where == "merged records")
    if where == "history":
        repo.git("rm", "-rq", ".mdkc")
        repo.commit()
    assert kept(repo.clone(tmp_path / "clone")) == summaries


def test_a_reply_that_quotes_text_which_is_now_hidden_is_dropped(repo, tmp_path):
    write_older_index(repo, ["Watering, before zephyr", "Repotting"])
    assert kept(repo.clone(tmp_path / "clone")) == ["Repotting"]


def test_a_reply_does_not_go_to_text_that_was_edited_meanwhile(repo):
    write_older_index(repo, ["Watering", "Repotting"])
    repo.edit("a.md", "Water the", "Never water the")
    assert kept(repo) == ["Repotting"]


@pytest.mark.parametrize(
    ("site", "markup"),
    [
        ("vitepress", "```js\nsow() // [!code highlight]\n```"),
        ("docusaurus", "```js\n// highlight-next-line\nsow()\n```"),
        ("mkdocs", "::: garden.sow\n    options:\n      members: [highlight]"),
        ("mkdocs", "[Sow](#sow){ .highlight }"),
        ("mkdocs", "So $H[k](t)$ holds, with no highlight."),
        ("sphinx", "```{note}\n:class: highlight\nCover it.\n```"),
        ("sphinx", "```{toctree}\n" + "".join(f"highlight/bed{number}\n" for number in range(40)) + "```"),
    ],
)
def test_nothing_that_version_2_paid_for_is_paid_again(repo, model, site, markup):
    repo.write("mdkc.toml", f'site = "{site}"\ndocs_dir = "docs"\n')
    repo.write("docs/index.md", f"# A\n\n{WATER}\n\n{markup}\n")
    model.respond = lambda request: completion(json.dumps(fields_for(request) | {"summary": "A highlight"}))
    run_version_2(repo, *model.flags)
    repo.commit()
    assert len(model.take()) == 1
    repo.run(*model.flags)
    assert (model.take(), repo.records()[0]["summary"], repo.records()[0]["format"]) == ([], "A highlight", 3)
