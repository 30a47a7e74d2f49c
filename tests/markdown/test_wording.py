import pytest

from mdkc_action.markdown.prose import estimate_tokens, first_sentence, marked_terms
from mdkc_action.markdown.wording import passage_for_model, wording
from tests.chunking.pages import parts


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("one two  three", "one\ntwo three"),
        ("- one two\n\n    three four", "- one\n  two\n\n    three\n    four"),
        ("> one two", "> one\n> two"),
        ("!!! note\n\n    one two", "!!! note\n\n    one\n    two"),
        ("```{note}\none two\n```\n\nthree four", "```{note}\none\ntwo\n```\n\nthree\nfour"),
        ("<Tab>\n\n    one two\n</Tab>", "<Tab>\n\n    one\n    two\n</Tab>"),
        ("早上给幼苗浇水。", "早上给幼\n苗浇水。"),
        ("|a|b|\n|-|-|\n|1|2|", "| a   | b |\n| --- | :-: |\n| 1   | 2 |"),
        ("[a](x) ![b](y_(z))", '[a](other "Title") ![b](w)'),
        ("[a](x)", "[a][label]\n\n[label]: y"),
        ('<a href="x">a</a>', '<a href="y">a</a>'),
        ("## A {#one}", '## A<a name="two"></a>'),
        ("a\n\n```php\nif x:\n    y\n```", "a\n\n~~~~\nif x:\n    y\n~~~~"),
        ("a\n\n```php\nif x:\n\n    y\n```\n\nb", "a\n\n    if x:\n\n        y\n\nb"),
        ("- a\n\n  ```\n  b\n  ```", "- a\n\n      b"),
        ("1. - ```\n     a\n     ```\n\n     one two", "1. - ```\n     a\n     ```\n\n     one\n     two"),
    ],
)
def test_layout_is_ignored(one, other):
    assert wording(parts(one)) == wording(parts(other))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("no table", "notable"),
        ("Wait 10 days", "Wait 1 0 days"),
        ("Polish", "polish"),
        ("[a](x)", "[b](x)"),
        ("`a[i](x)`", "`a[i](y)`"),
        ("```\na[i](x)\n```", "```\na[i](y)\n```"),
        ("a\n\n    a[i](x)", "a\n\n    a[i](y)"),
        ("- a\n\n      a[i](x)", "- a\n\n      a[i](y)"),
        ("> ```\n> > a\n> ```", "> ```\n> a\n> ```"),
        ("{{< highlight go >}}\na[i](x)\n{{< /highlight >}}", "{{< highlight go >}}\na[i](y)\n{{< /highlight >}}"),
        ("```\n[a]: b\n```", "```\n[a]: c\n```"),
        ("```\na:\n  b: 1\n```", "```\na:\nb: 1\n```"),
        ("grid[1][2]", "grid[1][3]"),
        ("[^1]: Monday", "[^1]: Friday"),
        ("|a|\n|-|\n|-|\n|1|", "|a|\n|-|\n|-|\n|2|"),
        ("아버지가 방에", "아버지 가방에"),
    ],
)
def test_a_changed_word_number_or_token_is_not(one, other):
    assert wording(parts(one)) != wording(parts(other))


@pytest.mark.parametrize(
    ("markdown", "sentence"),
    [
        (
            "# Title\n\n```\nCode. Here\n```\n\nUse **big** [pots](a.b),\ne.g. `v1. X` ones. More.",
            "Use big pots, e.g. v1. X ones.",
        ),
        ("Title\n=====\n\n:::note\n> [!TIP]\n> Water early! Then rest.", "Water early!"),
        ("- **Type:** `string`\n\nThe bed's name. More.", "The bed's name."),
        ('{{< img\n  src="a"\n>}}\n\n<Steps>\n1. See [the plan].\n\n[the plan]: x', "See the plan."),
        ("早上给\n幼苗浇水。然后休息。", "早上给幼苗浇水。"),
        ('![Logo](a.svg){ role="img" }\n\nSee [this](b){: .button } and [that](c){name}.', "See this and that{name}."),
        ("Полейте, т.е. увлажните. Затем ждите.", "Полейте, т.е. увлажните."),
        ("## Only\n\n| a | b |\n|---|---|\n| c | d |\n\n    code", ""),
    ],
)
def test_the_first_sentence_is_plain_prose(markdown, sentence):
    assert first_sentence(parts(markdown)) == sentence


@pytest.mark.parametrize(
    ("text", "prose", "code"),
    [
        ("1. - ```sh\n     sow\n     ```\n\n     then reap", "then reap", "sow"),
        ("> - a\n>\n>       > sow", "> - a >", "> sow"),
        ("```{note} Tip\nwater\n\n    sow\n```", "{note} Tip water", "sow"),
        ("{{< code-toggle config=a />}}\n\nwater", "{{< code-toggle config=a />}} water", ""),
        ("<pre class=a>sow\n</pre> water", "water", "sow"),
        ("Pot\n:   clay\n\n    or tin\n\n    ```sh\n    sow\n    ```", "Pot : clay or tin", "sow"),
        ("[^1]: clay\n\n    ```sh\n    sow\n    ```", "[^1]: clay", "sow"),
        (":::note\n    water\n:::", ":::note water :::", ""),
    ],
)
def test_code_is_what_the_parser_took_for_code(text, prose, code):
    assert [" ".join(" ".join(parts(text)[first::2]).split()) for first in (0, 1)] == [prose, code]


def test_the_model_sees_markdown_without_targets_labels_or_info_strings():
    text = (
        '## Pots {#secret}\n\n- [clay](https://x.test/secret "secret") and [tin][secret]\n- <img src="secret">\n\n'
        "| a | b |\n|---|---|\n| 1 | 2 |\n\n~~~sh title=secret\nsow ```\n  --deep\n~~~\n\n"
        "{{< highlight go secret >}}\nreap()\n{{< /highlight >}}\n\n[secret]: https://x.test/secret"
    )
    assert passage_for_model(parts(text), ["Pots"]) == (
        "## Pots\n\n- [clay] and [tin]\n- ![]\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"
        "````\nsow ```\n  --deep\n````\n\n```\nreap()\n```"
    )


def test_marked_terms_are_distinct_and_outside_code():
    text = "* `sow()` a **big pot**, 2 * 3 * 4, snake_case_name, _clay_ and `sow()`\n\n```\n`no` **no**\n```"
    assert marked_terms(parts(text)) == ["sow()", "big pot", "clay"]
    assert len(marked_terms(parts(" ".join(f"`term{number}`" for number in range(20))))) == 8


def test_denser_scripts_count_for_more_tokens():
    assert [estimate_tokens(letter * 100) for letter in "aя水물"] == [25, 45, 110, 110]
