import gzip
import json
import random
import re
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from mdkc_action import api
from mdkc_action.errors import MdkcError
from mdkc_action.publish.folder import INDEX_FILE, LEDGER, Folder
from mdkc_action.publish.listing import MAX_CHARS, Header, Link, Listings
from tests.repository import FILLER, page

HOST = "https://example.com/garden/"


@pytest.fixture
def garden(repo):
    repo.write("mkdocs.yml", f"site_name: Garden\nsite_description: How to grow things.\nsite_url: {HOST}\n")
    repo.write("README.md", page("Readme", "Building"))
    repo.write("docs/index.md", page("Welcome", "Start"))
    repo.write("docs/roses.md", "---\ndescription: Prune them in March.\n---\n" + page("Roses", "Soil", "Water"))
    repo.write("docs/plan.md", "---\ndraft: true\n---\n" + page("Secret", "Plan"))
    api.update(repo.root)
    return repo


@pytest.fixture
def site(tmp_path):
    (tmp_path / "site").mkdir()
    return tmp_path / "site"


def contents(folder):
    files = {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}
    return {name: (gzip.decompress(data) if name == INDEX_FILE else data).decode() for name, data in files.items()}


def links(text):
    tokens = [child for token in MarkdownIt().parse(text) for child in token.children or ()]
    return [token.attrs["href"] for token in tokens if token.type == "link_open"]


def test_a_site_gets_a_listing_a_full_text_and_copies(garden, site):
    assert "2 pages" in garden.run("publish", str(site)).stdout
    files = contents(site)
    assert files.keys() == {LEDGER, INDEX_FILE, "llms.txt", "llms-full.txt", "index.md", "roses/index.md"}
    assert files["llms.txt"] == (
        f"# Garden\n\n> How to grow things.\n\nThe whole text of these pages is at {HOST}llms-full.txt\n\n"
        f"An index for searching them is at {HOST}mdkc-index.jsonl.gz\n\n## Pages\n\n"
        f"- [Welcome]({HOST}index.md): All about Start in Welcome.\n"
        f"- [Roses]({HOST}roses/index.md): Prune them in March.\n"
    )
    body = page("Roses", "Soil", "Water").removeprefix("# Roses\n\n")
    top = f"# Roses\n\n> Source: {HOST}roses/\n> Index of all pages: {HOST}llms.txt\n\n"
    assert files["roses/index.md"] == top + body
    assert files["llms-full.txt"].endswith(f"\n# Roses\nSource: {HOST}roses/\n\n{body}")
    assert "0 files written, 0 removed" in garden.run("publish", str(site)).stdout


def test_an_address_that_ends_in_html_has_its_copy_under_both_names(garden, site):
    garden.edit("mkdocs.yml", "site_url", "use_directory_urls: false\nsite_url")
    garden.run()
    garden.run("publish", str(site))
    files = contents(site)
    assert links(files["llms.txt"])[1] == f"{HOST}roses.html.md"
    assert files["roses.md"] == files["roses.html.md"]


def test_a_fresh_clone_publishes_the_same_bytes(garden, site, tmp_path):
    garden.commit()
    garden.run("publish", str(site))
    garden.clone(tmp_path / "clone").run("publish", "out")
    assert contents(tmp_path / "clone/out") == contents(site)


def test_a_withdrawn_page_is_never_published_and_loses_its_copy(garden, site):
    garden.run("publish", str(site))
    garden.edit("docs/roses.md", "description", "draft: true\ndescription")
    assert "docs/roses.md: the index is behind" in garden.run("publish", "fresh", code=1).stderr
    assert not (garden.root / "fresh").exists()
    garden.run()
    garden.run("publish", str(site))
    assert "roses" not in json.dumps(contents(site)).lower()
    assert not (site / "roses").exists()


def test_other_files_are_neither_overwritten_nor_deleted(garden, site):
    (site / "llms.txt").write_text("Ours, by hand.")
    garden.run("publish", str(site), code=3)
    (site / "index.md").write_text("Edited since.")
    (site / "roses/index.md").write_text("Edited too.")
    garden.git("rm", "-f", "docs/roses.md")
    garden.run()
    assert "index.md: a file that publish did not write" in garden.run("publish", str(site), code=3).stderr
    files = contents(site)
    assert [files[name] for name in ("llms.txt", "index.md", "roses/index.md")] == [
        "Ours, by hand.",
        "Edited since.",
        "Edited too.",
    ]
    assert links(files["llms-pages.txt"]) == [HOST]


def test_nothing_is_written_or_deleted_outside_the_folder(garden, site, tmp_path):
    outside = tmp_path / "outside"
    garden.run("publish", str(outside))
    held, ledger = contents(outside), json.loads((outside / LEDGER).read_text())
    (site / "roses").symlink_to(outside / "roses")
    (site / "index.md").symlink_to(outside / "new.md")
    (site / LEDGER).write_text(json.dumps(ledger | {f"../outside/{name}": ledger[name] for name in ledger}))
    garden.edit("docs/roses.md", "March", "May")
    garden.run()
    assert "symbolic link" in garden.run("publish", str(site), code=3).stderr
    assert contents(outside) == held


def test_an_address_cannot_lead_out_of_the_folder(garden, site):
    garden.write("mdkc.toml", 'url_template = "{site_url}/{slug}"\n')
    garden.edit("docs/roses.md", "description", "slug: ../escaped\ndescription")
    garden.run()
    assert "no name for a file" in garden.run("publish", str(site), code=3).stderr
    assert not (site.parent / "escaped.md").exists()


def test_a_run_that_was_cut_short_still_knows_its_files(site, monkeypatch):
    Folder(site).replace_files({"a.md": [b"old"], "b.md": [b"old"]})
    write = Folder._write

    def fail_at_b(folder, name, data):
        if name == "b.md":
            raise KeyboardInterrupt
        write(folder, name, data)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Folder, "_write", fail_at_b)
        Folder(site).replace_files({"a.md": [b"new"], "b.md": [b"new"]})
    assert Folder(site).replace_files({}) == (0, 2)


def build(site, **pages):
    """The home page, and each other page as given."""
    for name, markup in {".": "<p>Built</p>", **pages}.items():
        (site / name).mkdir(exist_ok=True)
        (site / name / "index.html").write_text(markup)


def left_out(repo, site):
    return json.loads(repo.run("publish", str(site), "--json").stdout)["left_out"]


def test_pages_that_the_build_lacks_are_left_out_however_many(garden, site):
    for name in ("a", "b", "c"):
        garden.write(f"docs/{name}.md", page("Tulips", "Soil"))
    garden.run()
    build(site)
    assert left_out(garden, site) == ["docs/a.md", "docs/b.md", "docs/c.md", "docs/roses.md"]
    assert not re.search("Tulips|Roses", json.dumps(contents(site)))


def test_a_build_that_shows_no_page_gets_none_and_loses_the_earlier_copies(garden, site):
    garden.run("publish", str(site))
    (site / "other").mkdir()
    (site / "other/PAGE.HTM").write_text("<p>Another site</p>")
    assert "Left out 2 pages that the build in" in garden.run("publish", str(site), code=2).stderr
    assert contents(site).keys() == {LEDGER, "other/PAGE.HTM"}


def test_a_redirect_a_noindex_page_and_an_encrypted_one_are_lacking_too(garden, site):
    text = MarkdownIt().render(page("Tulips", "Soil") + "\n## Price\n\n" + "Bulbs cost us nine cents each. " * 5)
    menu = "".join(f"<li>{word}</li>" for word in sorted(set(re.findall(r"\w+", text))))
    stubs = [
        '<meta http-equiv="refresh" content="0; url=../">',
        f"<META CONTENT=1;URL=/ HTTP-EQUIV=Refresh>{text}",
        f'<meta name="robots" content="nofollow,noindex">{text}',
        f"<meta content=none name=googlebot>{text}",
        "<script>window.location.href = '../'</script>",
        f"<script>location.replace('../')</script>{menu}",
        f'<h1>Tulips</h1>{menu}<div id="encrypted-content">U2FsdGVk</div>',
        "<form><input type=password></form>",
        text.partition("<h2>Price")[0] + '<input type="password"><div>U2FsdGVk</div>',
    ]
    real = [
        "<div id=app></div>",
        f'<meta http-equiv="refresh" content="600"><meta name="robots" content="index">{text}',
        f'<meta name="description" content="robots, noindex"><code>&lt;meta name=robots content=noindex></code>{text}',
        f'<form><input type="password"></form>{text}',
        f"<section id=encryption>{text}</section><script>if (old) location = '/new'</script>",
    ]
    pages = {f"stub{number}": one for number, one in enumerate(stubs)}
    pages |= {f"real{number}": one for number, one in enumerate(real)}
    for name in pages:
        garden.write(
            f"docs/{name}.md", page("Tulips", "Soil") + "\n## Price\n\n" + "Bulbs cost us nine cents each. " * 5
        )
    garden.run()
    build(site, roses="<p>Built</p>", **pages)
    assert left_out(garden, site) == [f"docs/stub{number}.md" for number in range(len(stubs))]


def test_no_file_has_a_control_character(garden, site):
    controls = "\x1b[2J \x07 \x7f \x9b \u202e"
    escaped = json.dumps(f"a {controls} b")
    garden.edit("mkdocs.yml", "Garden", f"{escaped}\nnav: [{{{escaped}: [roses.md]}}]")
    body = page(f"T {controls}", f"S {controls}") + f"\n```\n\techo {controls}\n```\n"
    garden.write("docs/tulips.md", f"---\ndescription: {escaped}\n---\n{body}")
    garden.run()
    garden.run("publish", str(site))
    files = contents(site)
    records = [json.loads(line) for line in files.pop(INDEX_FILE).split("\n")[:-1]]
    assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", "".join(files.values()))
    assert not re.search(r"(?<!\\)\\u(00[01789].|202e)", json.dumps(records))
    assert "\techo \\x1b[2J" in files["tulips/index.md"]


@pytest.mark.parametrize("mark", ["unlisted: true", "llms: false"])
def test_a_hidden_page_that_is_forced_into_the_index_is_not_advertised(garden, site, mark):
    garden.write("docs/offer.md", f"---\n{mark}\nmdkc: true\n---\n" + page("Offer", "Price"))
    garden.edit("docs/roses.md", "description", "mdkc: true\ndescription")
    garden.run()
    assert any(record["path"] == "docs/offer.md" for record in garden.records())
    assert json.loads(garden.run("publish", str(site), "--json").stdout)["left_out"] == ["docs/offer.md"]
    assert "Offer" not in json.dumps(contents(site))


def test_only_the_chosen_site_is_published(garden, site):
    garden.write("staff/mkdocs.yml", f"site_name: Staff\nsite_url: {HOST}staff/\n")
    garden.write("staff/docs/pay.md", page("Pay", "Rates"))
    garden.write("mdkc.toml", 'include = ["*"]\n')
    garden.run()
    garden.run("publish", str(site))
    assert not re.search("Pay|Readme", json.dumps(contents(site)))
    garden.run("publish", str(site), "--site", "staff", "--title", "For staff")
    assert contents(site).keys() == {LEDGER, INDEX_FILE, "llms.txt", "llms-full.txt", "pay/index.md"}
    assert contents(site)["llms.txt"].startswith("# For staff\n")
    assert "mkdocs, staff" in garden.run("publish", str(site), "--site", "shop", code=2).stderr


def test_other_languages_and_versions_have_listings_of_their_own(repo, site):
    repo.write(
        "docusaurus.config.js",
        f"export default {{title: 'Garden', url: '{HOST[:-8]}', baseUrl: '/garden/', "
        "i18n: {defaultLocale: 'en', locales: ['en', 'fr']}, presets: [['classic', {}]]}",
    )
    repo.write("versions.json", '["2", "1"]')
    french = "i18n/fr/docusaurus-plugin-content-docs/version-2"
    for folder in ("versioned_docs/version-2", "versioned_docs/version-1", french):
        repo.write(f"{folder}/roses.md", page("Roses", "Soil"))
    repo.run()
    repo.run("publish", str(site))
    files = contents(site)
    assert links(files["llms.txt"]) == [
        HOST + name for name in ("docs/roses.md", "docs/1/llms.txt", "fr/docs/llms.txt")
    ]
    assert links(files["docs/1/llms.txt"]) == [f"{HOST}docs/1/roses.md"]
    assert f"{HOST}fr/docs/llms.txt" in files["fr/docs/roses.md"]
    assert [files[name].count("Source:") for name in ("llms-full.txt", "fr/docs/llms-full.txt")] == [1, 1]


def test_titles_and_descriptions_stay_text(garden, site):
    front = 'title: "a](https://evil.example) <b>"\ndescription: "x\\n\\n## [y](https://evil.example)"'
    garden.write("docs/水 (1).md", f"---\n{front}\n---\n{FILLER}\n")
    garden.run()
    garden.run("publish", str(site))
    listing = contents(site)["llms.txt"]
    assert [unquote(link.removeprefix(HOST)) for link in links(listing)][2:] == ["水 (1)/index.md"]
    assert "<b>" not in MarkdownIt().render(listing)
    assert (site / "水 (1)/index.md").is_file()


@pytest.mark.parametrize("seed", range(12))
def test_listings_are_short_and_lead_to_every_page_once_and_in_order(seed, site):
    chance = random.Random(seed)
    groups, pages = chance.choice([1, 7, 90, 900]), chance.choice([5, 300, 2000])
    numbers = sorted(chance.randrange(groups) for _ in range(pages))
    listed = [
        Link((f"Group {group}",), "Page", f"{HOST}{number}.md", "word " * chance.randrange(60))
        for number, group in enumerate(numbers)
    ]
    others = [Link(("Other",), "Old", f"{HOST}v{number}.md") for number in range(chance.choice([0, 3, 1500]))]
    listings = Listings(HOST, Folder(site))
    listings.add(listings.reserve("", "").listing, Header("Garden", "Things."), listed, others)

    def walk(name):
        text = b"".join(listings.files[name]).decode()
        assert len(text) < MAX_CHARS
        for url in re.findall(r"\]\((.*?)\)", text):
            yield from walk(url.removeprefix(HOST)) if url.endswith(".txt") else [url]

    assert list(walk("llms.txt")) == [link.url for link in listed + others]


def test_what_cannot_be_published_is_explained(repo, site):
    repo.write("docs/a.md", page("A", "Soil"))
    assert "no index here" in repo.run("publish", str(site), code=2).stderr
    repo.run()
    assert "Set site_url" in repo.run("publish", str(site), code=2).stderr
    assert "not a folder" in repo.run("publish", "docs/a.md", code=2).stderr
    assert contents(site) == {}
    (site / LEDGER).write_text("[")
    with pytest.raises(MdkcError, match="empty folder"):
        Folder(site)
