import pytest

from tests.static_host import StaticHost


@pytest.fixture
def site(hub, tmp_path):
    hub.author.write("mkdocs.yml", "site_name: Garden\nsite_url: https://example.com/\n")
    hub.author.run()
    hub.push()
    return tmp_path / "built"


@pytest.mark.parametrize("mode", ["write", "artifact", "check", "commit"])
def test_publish_writes_what_the_command_would(hub, site, tmp_path, mode):
    if mode != "check":  # the committed index is then behind
        hub.author.edit("docs/a.md", "about Water", "about rain")
        hub.push()
    assert "https://example.com/llms.txt" in hub.run(mode=mode, publish=str(site)).log
    hub.author.run()
    hub.author.run("publish", str(tmp_path / "by-hand"))
    for name in ("llms.txt", "llms-full.txt", "a/index.md"):
        assert (site / name).read_text() == (tmp_path / "by-hand" / name).read_text()


def test_commit_publishes_the_commit_that_was_checked_out_although_it_indexes_a_newer_one(hub, site):
    hub.author.edit("docs/a.md", "about Water", "about rain")
    hub.author.commit()
    hub.author.git("push", "-q", "origin", "HEAD")
    hub.run(mode="commit", publish=str(site))
    assert "about rain" in str(hub.clone().records())
    assert "about Water" in (site / "a/index.md").read_text()


def test_a_published_site_keeps_the_replies_when_the_artifacts_are_gone(hub, site, model, enrich):
    with StaticHost(site) as host:
        inputs = {"publish": site, "replies_from": f"{host.url}old/\n{host.url}"} | enrich
        assert hub.run(**inputs).outputs["calls"] == "3"
        hub.github.artifacts.clear()
        run = hub.run(**inputs)
    assert (run.outputs["calls"], run.outputs["pending"]) == ("0", "0")
    assert run.annotations("notice")[0].startswith("replies-from: no index")


def test_a_file_in_the_way_warns_and_fails_only_a_strict_run(hub, site):
    site.mkdir()
    (site / "llms.txt").write_text("Ours.")
    assert "llms.txt: a file that publish" in hub.run(mode="write", publish=str(site)).annotations("warning")[0]
    hub.run(mode="write", publish=str(site), strict=True, fails=True)
    assert (site / "llms.txt").read_text() == "Ours."


def test_nothing_is_published_from_a_stale_check_or_with_the_wrong_inputs(hub, site):
    hub.author.edit("docs/a.md", "about Water", "about rain")
    hub.push()
    hub.run(mode="check", publish=str(site), fails=True)
    assert "The sites are mkdocs" in hub.run(mode="write", publish=str(site), publish_site="shop", fails=True).log
    assert not site.exists()
