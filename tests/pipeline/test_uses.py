"""A page follows the addresses and the values that it uses, and nothing else."""

import random

import pytest

from mdkc_action.pipeline.plan import Options
from mdkc_action.update import check, update
from mdkc_action.workspace import open_workspace
from tests.repository import FILLER

CONFIGURATION = "url: https://kiln.test\nrelease: one\nheat: low\n"


def jekyll(repo):
    repo.write("_config.yml", CONFIGURATION)
    repo.write("_data/pots.yml", "big: clay\nsmall: tin\n")
    repo.write("pond.md", f"---\npermalink: /pond/\n---\n# Pond\n\n{FILLER}\n")
    repo.write("link.md", f"---\n---\n# Link\n\nSee [the pond](pond.md). {FILLER}\n")
    repo.write("value.md", f"---\n---\n# Value\n\n{{{{ site.release }}}} {{{{ site.data.pots.big }}}}. {FILLER}\n")


@pytest.mark.parametrize(
    ("path", "old", "new", "changed"),
    [
        ("pond.md", "wind", "rain", ["pond.md"]),
        ("pond.md", "/pond/", "/lake/", ["link.md", "pond.md"]),
        ("_config.yml", "one", "two", ["value.md"]),
        ("_config.yml", "low", "high", []),
        ("_data/pots.yml", "clay", "stone", ["value.md"]),
        ("_data/pots.yml", "tin", "zinc", []),
    ],
)
def test_a_change_reaches_just_the_pages_that_use_it(repo, tmp_path, path, old, new, changed):
    jekyll(repo)
    for _ in range(2):  # the second run notes that every answer still holds
        update(open_workspace(repo.root), Options())
    repo.edit(path, old, new)
    repo.commit()
    assert bool(check(open_workspace(repo.clone(tmp_path / "clone").root), Options()).stale) == bool(changed)
    assert update(open_workspace(repo.root), Options()).changed == changed


def test_another_address_moves_no_boundary_and_costs_no_call(repo, model):
    jekyll(repo)
    repo.write("many.md", "---\n---\n# Kiln test\n\n" + "".join(f"See [pond {n}](pond.md).\n\n" for n in range(150)))
    model.quote()
    repo.run(*model.flags)
    before = repo.records()
    model.take()
    repo.edit("_config.yml", "kiln.test", "a-much-longer-name.example")
    repo.run(*model.flags)
    assert model.take() == [] and "a-much-longer-name.example/pond/" in repo.records()[0]["text"]
    assert [one["enrichment_key"] for one in repo.records()] == [one["enrichment_key"] for one in before]


def test_a_short_chunk_gets_no_call_and_is_not_pending(repo, model):
    repo.write("a.md", f"# A\n\nAll about A. {FILLER}\n\n## `--vent`\n\nOpens the damper.\n")
    repo.run(*model.flags, "--merge-keys", env={"MDKC_CONSOLIDATE_KEYS": "true"})
    assert len(model.take()) == 1 and [record["too_short"] for record in repo.records()] == [False, True]
    repo.run("--check", "--require-enriched", *model.flags, "--merge-keys", env={"MDKC_CONSOLIDATE_KEYS": "true"})


@pytest.mark.parametrize("seed", range(4))
def test_any_changes_to_links_values_and_configuration_equal_a_rebuild(repo, seed):
    chance = random.Random(seed)
    names = ["a.md", "b.md", "d/c.md"]
    lines = [f"[to](/{name}) [by]({{% link {name} %}})" for name in names]
    lines += [
        "{{ site.release }}",
        "{{ site.data.pots.big }}",
        "{% include a.md %}",
        "![a](pot.png)",
        "{{ page.heat }}",
    ]
    versions = {
        "_config.yml": [
            CONFIGURATION,
            CONFIGURATION.replace("one", "two") + "permalink: pretty\n",
            "release: one\ndefaults: [{scope: {path: ''}, values: {heat: high}}]\n",
            CONFIGURATION + "baseurl: /v\nexclude: [b.md]\n",
        ],
        "_data/pots.yml": ["big: clay", "big: stone", "big: [", None],
        "_includes/a.md": ["{{ site.heat }}", "[b](b.md)", None],
        "mdkc.toml": ["", 'variables = { release = "three" }', 'exclude = ["a.md"]'],
        "pot.png": ["", None],
    }
    fronts = ["", "permalink: /x/\n", "permalink: /y/\n", "published: false\n", "sitemap: false\n"]
    repo.write("_config.yml", CONFIGURATION)
    for _ in range(30):
        name = chance.choice([*names, *names, *versions])
        written = f"---\n{chance.choice(fronts)}---\n# A\n\n{' '.join(chance.sample(lines, 4))}\n"
        text = chance.choice(versions.get(name, [written, written, written, None]))
        if text is None:
            repo.git("rm", "-qf", "--ignore-unmatch", name)
        else:
            repo.write(name, text)
        update(open_workspace(repo.root), Options())
        assert (
            update(open_workspace(repo.root), Options(rebuild=True) if chance.random() < 0.1 else Options()).changed
            == []
        )
        assert check(open_workspace(repo.root), Options(rebuild=True)).changed == []


def test_an_include_in_another_letter_case_follows_the_files_that_it_may_mean(repo):
    repo.write("docfx.json", '{"build": {"content": ["*.md"]}}')
    repo.write("a.md", "# Kiln\n\n[!code-c[](code/fire.c)]\n")

    def text():
        update(open_workspace(repo.root), Options())
        return repo.records()[0]["text"]

    assert "[!code-c" in text()
    repo.write("Code/Fire.c", "fire();\n")
    assert "fire();" in text()
    repo.edit("Code/Fire.c", "fire", "cool")
    assert "cool();" in text()
