"""A site that has only llms-full.txt."""

import pytest

from mdkc_action import api
from mdkc_action.remote.addresses import INDEX_FILE
from tests.repository import FILLER, page

BODY = f"{FILLER}\n\n```sh\n# a comment\n```\n\n## Soil\n\nLoam for NAME. {FILLER}\n\n"
STARTS = {
    "a line under the title": "# NAME\nSource: https://example.com/NAME\n\n",
    "the title twice": "# \n\nURL: https://example.com/NAME\n\n# NAME\n\n",
    "brackets": "# NAME (https://example.com/NAME)\n\n",
    "front matter with the address": "---\nurl: 'https://example.com/NAME'\n---\n# NAME\n\n",
    "front matter with the title too": "---\ntitle: NAME\nsource_url: https://example.com/NAME\nmore: 1\n---\n\n",
}


def records(host, tmp_path, text):
    (host.folder / "llms-full.txt").write_bytes(text.encode())
    return list(api.read_index(tmp_path, index=host.url.replace("//", "//me:secret@")))


@pytest.mark.parametrize("start", STARTS.values(), ids=STARTS)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["clean", "Windows"])
def test_each_custom_gives_pages_with_their_links(host, tmp_path, start, saved):
    text = saved("".join((start + BODY).replace("NAME", name) for name in ("Mint", "Sage")))
    assert [(one["path"], one["section_title"], one["url"]) for one in records(host, tmp_path, text)[1::2]] == [
        ("mint.md", "Mint > Soil", "https://example.com/Mint#soil"),
        ("sage.md", "Sage > Soil", "https://example.com/Sage#soil"),
    ]


def test_with_no_addresses_each_title_starts_a_page(host, tmp_path):
    found = records(host, tmp_path, f"# Mint\n\n{BODY}# Mint\n\n{BODY}")
    assert {(record["path"], record["url"]) for record in found} == {("mint.md", None), ("mint~2.md", None)}


def test_its_text_names_no_file_and_gets_no_password(host, tmp_path):
    (tmp_path / "private.md").write_text("Secretword")
    includes = '--8<-- "private.md"\n\n<!--@include: ./private.md-->\n\n```{include} private.md\n```\n'
    [record] = records(host, tmp_path, f"# Mint\nSource: /../../herbs/mint\n\n{FILLER}\n\n{includes}")
    assert "Secretword" not in record["text"]
    assert (record["path"], record["url"].partition("#")[0]) == ("herbs/mint.md", f"{host.url}herbs/mint")


def test_our_own_full_text_gives_the_links_of_our_index(repo, host, tmp_path):
    repo.write("mkdocs.yml", "site_name: Garden\n")
    repo.write("mdkc.toml", f'site_url = "{host.url}"')
    repo.write("docs/index.md", page("Welcome", "Start"))
    repo.write("docs/herbs/mint.md", page("Mint", "Soil", "Water"))
    repo.run()
    repo.run("publish", str(host.folder))
    links = {record["url"] for record in api.read_index(tmp_path, index=host.url)}
    host.answers[f"/{INDEX_FILE}"] = 403, {}  # as S3 answers for a file that is missing
    assert {record["url"] for record in api.read_index(tmp_path, index=host.url)} == links
    assert host.asked[-1] == "/llms-full.txt"


def test_a_web_page_in_its_place_is_not_the_docs(host, tmp_path):
    with pytest.raises(api.MdkcError, match=r"found no index.*gives a web page"):
        records(host, tmp_path, f"<!DOCTYPE html>\n<h1>Not found</h1>\n\n{FILLER}")
