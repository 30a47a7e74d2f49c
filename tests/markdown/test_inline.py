"""Everything that reads prose agrees on what is code and what is mathematics."""

import random

import pytest
from markdown_it import MarkdownIt

from mdkc_action.markdown import inline
from mdkc_action.markdown.links import without_targets
from mdkc_action.markdown.prose import first_sentence
from mdkc_action.markdown.wording import passage_for_model, wording
from tests.chunking.pages import parts, shown

SITE = {"site": "mkdocs", "site_url": "https://garden.test/", "docs_dir": "docs"}
LITERALS = [
    "$H[k](t)$",
    "$a < H[k](t)$",
    "$$a <b H[k](t)$$",
    "$$\nH[k](t) = 1\n$$",
    "`H[k](t)`",
    "``H`[k](t)``",
    "``` H[k](t) `` ```",
    "H[k\\](t)",
]


@pytest.mark.parametrize("seed", range(300))
def test_a_word_is_in_code_just_where_markdown_it_has_it_in_code(seed):
    chance = random.Random(seed)
    scraps = ["`", "`", "``", "```", "\\`", "\\\\", " ", "a", "\nb", "\n\nc", "\n- d"]
    text = "x" + "".join(chance.choice(scraps) + chance.choice(["", f" W{number} "]) for number in range(12))
    tokens = [token for block in MarkdownIt().parse(text) for token in block.children or ()]
    theirs = [word for token in tokens if token.type == "text" for word in token.content.split() if word[0] == "W"]
    assert [found[0] for found in inline.find(r"W\d++", text)] == theirs, text


@pytest.mark.parametrize("literal", LITERALS)
def test_brackets_in_a_literal_are_no_link(literal):
    text = f"So [this](/b.png) holds:\n{literal}\nand no more."
    assert shown(text, "docs/a.md", **SITE) == text.replace("/b.png", "https://garden.test/b.png")
    assert without_targets(text) == text.replace("(/b.png)", "")
    assert literal in passage_for_model(parts(text))
    assert wording(parts(text)) != wording(parts(text.replace("(t)", "(u)")))


def test_prices_are_no_formula():
    text = "From $5 for [one](/b.png) to $9."
    assert shown(text, "docs/a.md", **SITE) == "From $5 for [one](https://garden.test/b.png) to $9."


@pytest.mark.parametrize(
    "text",
    [
        "$$ <!-- Secret --> $$",
        "$a<!--Secret-->b$",
        "$$ <b hidden> $$ Secret</b>",
        "$$ {{< internal >}}Secret{{< /internal >}} $$",
    ],
)
def test_dollar_signs_protect_nothing_that_is_hidden(text):
    assert "Secret" not in shown(f"Pay {text} now.")


def test_a_summary_keeps_its_formula_and_its_escaped_characters():
    assert first_sentence(parts("Solve $A_{1} * x_2$ for a\\_b\\. Then rest.")) == "Solve $A_{1} * x_2$ for a_b."
