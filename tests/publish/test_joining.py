"""A page that is joined from its records renders as its source does."""

import random
from textwrap import indent

import pytest
from markdown_it import MarkdownIt

from mdkc_action import api
from mdkc_action.publish.joining import join_records
from mdkc_action.publish.page import page_body
from tests.repository import FILLER

SMALL = {"min_chars": 30, "max_chars": 200, "max_block_chars": 300}


def rendered(text):
    return MarkdownIt().enable("table").render(text)


def random_block(chance):
    def many(line):
        return "\n".join(line.format(number) for number in range(chance.choice([1, 3, 12, 40])))

    code = many(chance.choice(["sow({})", "\nsow({})", "[seed]: {}", "| a | {} |", "# step {}"]))
    return chance.choice(
        [
            "## Heading " + str(chance.randrange(99)),
            " ".join([FILLER] * chance.choice([1, 2, 7])),
            f"See [the seeds][seed] and [pots]. {FILLER}",
            "| Plant | Depth |\n|---|---|\n" + many("| bean {} | [two][seed] inches |"),
            f"```python\nstart()\n{code}\n```",
            f"~~~\n```\n{code}\n~~~",
            "Steps:\n\n" + many("- Water tray {} well."),
            "Said:\n\n" + many("> Tray {} is dry."),
            "Then:\n\n1. Run it.\n\n   ```sh\n" + many("   water --tray {}") + "\n   ```",
        ]
    )


@pytest.mark.parametrize("seed", range(150))
def test_a_joined_page_renders_as_its_source(seed):
    chance = random.Random(seed)
    blocks = [random_block(chance) for _ in range(chance.randint(1, 9))]
    source = "\n\n".join(["# Garden", *blocks, "[seed]: https://example.com/seed\n[pots]: https://example.com/pots\n"])
    joined = join_records(api.chunk(source, **SMALL))
    assert rendered(joined) == rendered(source)
    assert joined.count("https://example.com/pots") <= 1


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.parametrize("merge_keys", [False, True])
def test_a_joined_page_is_its_source_to_the_letter(seed, merge_keys):
    chance = random.Random(seed)
    blocks = [random_block(chance) for _ in range(chance.randint(1, 9))]
    boxed = "!!! note\n\n" + indent("\n\n".join(random_block(chance) for _ in range(3)), "    ")
    blocks.insert(chance.randint(0, len(blocks)), boxed)
    source = "\n\n".join(["# Garden", *blocks])
    joined = join_records(api.chunk(source, merge_keys=merge_keys, **SMALL))
    assert joined == source


def test_two_blocks_of_code_stay_two_and_one_stays_one(repo):
    def code(count):
        return "".join(f"sow({number}, 'in the long bed')\n" for number in range(count))

    repo.write("mkdocs.yml", "site_name: Garden\nmarkdown_extensions: [pymdownx.snippets]\n")
    repo.write("part.md", f"```py\n{code(7)}```\n\n```py\n{code(7)}```\n")
    repo.write("docs/a.md", f'# A\n\n--8<-- "part.md"\n\n<pre>\n{code(40)}</pre>\n')
    api.update(repo.root, **SMALL)
    assert join_records(repo.records()) == f"# A\n\n```py\n{code(7)}```\n\n```py\n{code(7)}```\n\n```\n{code(40)}```"


def test_merged_records_go_back_to_their_places():
    sections = [f"## {name}\n\n{name} number {number}. {FILLER}" for number, name in enumerate(["A", "B", "A", "C"])]
    source = "\n\n".join(["# Garden", *sections])
    records = api.chunk(source, merge_keys=True)
    assert any(record["parts"] for record in records)
    assert join_records(records) == source


def test_included_code_is_one_block_again(repo):
    code = "".join(f"sow({number})\n" for number in range(200))
    repo.write("mkdocs.yml", "site_name: Garden\nmarkdown_extensions: [pymdownx.snippets]\n")
    repo.write("sow.py", code)
    repo.write("docs/a.md", f'# A\n\n{FILLER}\n\n```py\n--8<-- "sow.py"\n```\n')
    api.update(repo.root, **SMALL)
    assert len(repo.records()) > 5
    assert join_records(repo.records()) == f"# A\n\n{FILLER}\n\n```py\n{code}```"


@pytest.mark.parametrize(
    ("top", "kept"),
    [
        ("# The *Garden* {#top}\n\n", ""),
        ("The Garden\n===\n\n", ""),
        ("# Another\n\n", "# Another\n\n"),
        ("```sh\n# The Garden\n```\n\n", "```sh\n# The Garden\n```\n\n"),
    ],
)
def test_only_the_title_is_taken_off_a_body(top, kept):
    assert page_body(api.chunk(top + FILLER), "The Garden").text.decode() == kept + FILLER
