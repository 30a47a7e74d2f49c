"""The index that `publish` writes, and `--replies-from`, which reads it."""

import gzip
import json
import random
import re
import shutil

import pytest
from markdown_it import MarkdownIt

from mdkc_action.index.validation import valid_record
from mdkc_action.remote.addresses import INDEX_FILE
from tests.fake_model import completion
from tests.publish.test_joining import random_block
from tests.repository import FILLER, page


@pytest.fixture
def garden(repo):
    repo.write(
        "mkdocs.yml", "site_name: Garden\nsite_url: https://example.com/\nmarkdown_extensions: [pymdownx.snippets]"
    )
    repo.write("docs/index.md", page("Welcome", "Start"))
    repo.write("docs/roses.md", page("Roses", "Soil", "Water"))
    return repo


def publish(repo, host, *flags, code=0):
    """Index and publish, and then forget all that a CI system would."""
    repo.run(*flags, code=code)
    repo.run("publish", str(host.folder))
    shutil.rmtree(repo.root / ".mdkc")
    shutil.rmtree(repo.root / ".git/mdkc")
    return gzip.decompress((host.folder / INDEX_FILE).read_bytes())


def refuse(model, words):
    model.respond = lambda request: (
        completion(None, refusal="No.") if words in str(request).split("<passage")[-1] else None
    )


def test_it_holds_the_published_pages_with_their_enrichment_and_nothing_of_the_repository(garden, host, model):
    garden.write("mdkc.toml", 'metadata_keys = ["description", "owner"]\n')
    garden.write("parts/shared.txt", FILLER)
    front = "---\ndescription: Prune them.\nowner: somebody\n---\n"
    garden.write("docs/roses.md", front + page("Roses", "Soil", "Water") + '\n--8<-- "parts/shared.txt"\n')
    garden.write("docs/offer.md", "---\nunlisted: true\nmdkc: true\n---\n" + page("Offer", "Price"))
    refuse(model, "about Water")
    garden.run(*model.flags, code=None)
    own = [record for record in garden.records() if record["path"] != "docs/offer.md"]
    data = publish(garden, host)
    records = [valid_record(line, "") for line in data.splitlines()]
    assert [record["path"] for record in records] == ["index.md", "roses/index.md", "roses/index.md"]
    for name in ("text", "summary", "questions", "url", "content_hash", "enrichment_key", "enriched_by"):
        assert [record[name] for record in records] == [record[name] for record in own]
    assert (records[1]["metadata"], records[2]["enrichment_error"]) == ({"description": "Prune them."}, "")
    private = ["docs/", "parts/", "somebody", "Offer", "mkdocs", own[2]["enrichment_error"]]
    private += [record[name] for record in own for name in ("source_blob", "fingerprint", "chunk_id")]
    assert [text for text in private if text.encode() in data] == []
    (host.folder / "plain.jsonl").write_bytes(data)
    assert "Roses" in garden.run("search", "soil", "--index", str(host.folder / "plain.jsonl")).stdout


def test_its_lines_are_those_of_each_pages_copy(garden, host):
    garden.write("mdkc.toml", "min_chars = 30\nmax_chars = 200\nmax_block_chars = 300\n")
    for seed in range(30):
        chance = random.Random(seed)
        top = chance.choice(["# Garden", "Garden\n======", "---\ntitle: Garden\n---", "Before.\n\n# Garden"])
        garden.write(f"docs/{seed}.md", "\n\n".join([top, *(random_block(chance) for _ in range(5))]))
    for record in map(json.loads, publish(garden, host).splitlines()):
        copy = (host.folder / record["path"]).read_text().split("\n")
        lines = "\n".join(copy[record["start_line"] - 1 : record["end_line"]])
        # A chunk repeats a cut table's header and a cut block's fences, and shares a line with its neighbours.
        own = [
            line.strip() for line in record["text"].split("\n") if not re.match(r"\s*(```|~~~|\| Plant|\|-|=)", line)
        ]
        assert [line for line in own if line not in lines] == []
        assert len(lines.split("\n")) <= len(record["text"].split("\n")) + 5


@pytest.mark.parametrize("settings", ["", "contextual = true\nmerge_keys = true\nconsolidate_keys = true\n"])
def test_a_build_from_nothing_pays_only_for_what_the_site_has_not_published(garden, host, model, settings):
    garden.write("mdkc.toml", settings)
    refuse(model, "about Start")
    flags = (*model.flags, "--replies-from", host.url)
    assert "no index is at that URL yet" in garden.run(*flags, code=None).stderr
    first = publish(garden, host)
    assert len(model.take()) >= 3
    assert (publish(garden, host, *flags), model.take()) == (first, [])
    assert publish(garden, host, "--replies-from", host.url) == first  # a build that has no key keeps them too
    garden.write("docs/tulips.md", page("Tulips", "Soil"))
    publish(garden, host, *flags)
    assert {"Tulips" in str(request) for request in model.take()} == {True}


def test_a_published_reply_goes_when_the_text_that_it_quotes_does(garden, host, model):
    model.quote()
    garden.edit("docs/roses.md", "about Soil", "about the password hunter2hunter2hunter2")
    assert publish(garden, host, *model.flags).splitlines()[2].count(b"hunter2hunter2")
    garden.edit("docs/roses.md", "the password hunter2hunter2hunter2", "Soil")
    assert b"hunter2" not in publish(garden, host, *model.flags, "--replies-from", host.url)


@pytest.mark.parametrize("change", ["an older chunker", "a switch to the built site"])
def test_replies_follow_their_text_to_chunks_with_other_keys(garden, host, model, change):
    data = publish(garden, host, *model.flags)
    data = re.sub(rb'"enrichment_key":"\w{4}', b'"enrichment_key":"0000', data)
    flags = (*model.flags, "--replies-from", host.url)
    if change == "an older chunker":
        data = re.sub(rb'"chunker":\d+', b'"chunker":1', data)
    else:
        for source, built in {"index.md": "index.html", "roses.md": "roses/index.html"}.items():
            garden.write(
                f"site/{built}", f"<main>{MarkdownIt().render(garden.read(f'docs/{source}'))}</main>", add=False
            )
        flags += ("--built", "site")
    (host.folder / INDEX_FILE).write_bytes(gzip.compress(data))
    model.take()
    garden.run(*flags)
    assert ([record["enriched_by"] for record in garden.records()], model.take()) == (["fake"] * 3, [])


def test_the_source_is_a_site_its_listing_or_an_index_of_any_kind(garden, host, model, tmp_path):
    garden.run(*model.flags)
    shutil.copytree(garden.root / ".mdkc/chunks", tmp_path / "folder")
    garden.run("export", "-o", str(host.folder / "export.jsonl"))
    publish(garden, host)
    model.take()
    host.answers[f"/moved/{INDEX_FILE}"] = 301, {"Location": f"/{INDEX_FILE}"}
    urls = [host.url + name for name in ("llms.txt", "moved", f"{INDEX_FILE}?token=1", "export.jsonl")]
    for source in [*urls, host.folder / INDEX_FILE, host.folder / "export.jsonl", tmp_path / "folder"]:
        publish(garden, host, *model.flags, "--replies-from", host.url + "new/", "--replies-from", str(source))
        assert model.take() == [], source


def test_any_other_failure_stops_the_run_before_it_pays(garden, host, model):
    data = publish(garden, host)
    files = {
        "page.gz": b"<html>Sign in</html>",
        "cut.gz": gzip.compress(data)[:-20],
        "types.gz": gzip.compress(data.replace(b'"keywords":[', b'"keywords":[1,')),
        "newer.gz": gzip.compress(re.sub(rb'"format":\d', b'"format":99', data)),
    }
    for name, content in files.items():
        (host.folder / name).write_bytes(content)
    host.answers = {"/down.gz": (503, {}), "/loop.gz": (302, {"Location": "/loop.gz"})}
    causes = ["no index", "cut short", "no index", "Upgrade", "503", "TooManyRedirects"]
    for name, cause in zip([*files, "down.gz", "loop.gz"], causes, strict=True):
        url = host.url.replace("//", "//me:secret@") + name
        message = garden.run(*model.flags, "--replies-from", url, code=2).stderr
        assert cause in message and "secret" not in message
    assert "no file" in garden.run(*model.flags, "--replies-from", "typo.jsonl", code=2).stderr
    assert model.take() == []
