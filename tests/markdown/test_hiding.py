"""A page that tries to hide stays hidden, and front matter cannot make a run or an index huge."""

import pytest

from tests.repository import page

KEYS = "title: Plan\ndraft: true\n"
PLAIN_SLIPS = [
    f" ---\n{KEYS}---\n",
    f"\n\t\n---\n{KEYS}---\n",
    f"<!-- markdownlint-disable -->\n---\n{KEYS}---\n",
    f"<!--\nLicence\n-->\n\n{{/* lint */}}\n[//]: # (note)\n---\n{KEYS}---\n",
    f"\ufeff\ufeff---\n{KEYS}---\n",
    f"\u200b---\xa0\n{KEYS}---\xa0\n",
    f"---yaml\n{KEYS}---\n",
    f"--- # page\n{KEYS}...\n",
    f"----\n{KEYS}----\n",
    "---\ntitle: Plan\n\xa0draft: true\n---\n",
    ' ++++\ntitle = "Plan"\ndraft = true\n+++\n',
    '---toml\ntitle = "Plan"\ndraft = true\n---\n',
    '---json\n{"title": "Plan", "draft": true}\n---\n',
    '{\n  "title": "Plan",\n  "draft": true\n}\n',
    '<!-- note -->\n{"Title": "Plan", "draft": true}\n',
]
AMBIGUOUS = [
    "---\ntitle: Plan: phase 2\npublished: false\n---\n",
    "---\npublished false\n---\n",
    "---\npublished: flase\n---\n",
    "---\npublished: false\n ---\n---\n",
    "---\ntitle: Plan\n\ndraft: true\n\n",
    "---\n\npublished: false\n\n",
    "---\ndraft: true\ndraft: false\n---\n",
    "+++\n[params]\ndraft = true\n+++\n",
    '{\n  "title": "Plan"\n  "draft": true\n}\n',
    '{\n  "title": "Plan",\n  "draft": true\n\n',
    '{"draft": true} text\n',
    "{\n  draft: true\n}\n",
    f"{KEYS}---\n",
    f"--\n{KEYS}--\n",
    f"—\n{KEYS}—\n",
    f"x---\n{KEYS}---\n",
    f"---{KEYS}---\n",
    f"---\n{KEYS} ---\n",
    f"# Plan\n\n---\n{KEYS}---\n",
    f"import A from './a'\n---\n{KEYS}---\n",
    f"---\nowner: me\n---\n---\n{KEYS}---\n",
    '---js\n{\n  title: "Plan",\n  draft: true,\n}\n---\n',
    ';;;\n"title": "Plan",\n"draft": true\n;;;\n',
]
ORDINARY = [
    "---\npublished: November 2020\ntitle: A draft\n---\n",
    "---\nsidebar:\n  draft: true\n---\n",
    "---\n\nPublished in May, from a first draft.\n\n---\n",
    "```yaml\n---\ndraft: true\n---\n```\n",
    "# Drafts\n\nWrite this:\n\n    draft: true\n\n",
    "Status: draft\nPublished: no later than May\n\n",
    "{{< note >}}\ndraft: true\n{{< /note >}}\n",
]


def write_each(repo, tops):
    for number, top in enumerate(tops):
        repo.write(f"{number}.md", top + page("Body", "One"), add=False)
    repo.commit()


def indexed(repo):
    return {record["path"] for record in repo.records()}


def test_a_plain_slip_gives_the_same_result_as_a_clean_file(repo):
    write_each(repo, PLAIN_SLIPS)
    repo.run()
    assert indexed(repo) == set()

    write_each(repo, [top.replace("true", "false") for top in [f"---\n{KEYS}---\n", *PLAIN_SLIPS]])
    repo.run()
    assert len(indexed(repo)) == len(PLAIN_SLIPS) + 1
    assert len({(record["text"], record["section_title"], str(record["metadata"])) for record in repo.records()}) == 1


def test_an_ambiguous_attempt_to_hide_makes_the_page_unreadable(repo):
    write_each(repo, AMBIGUOUS)
    result = repo.run(code=3)
    assert [AMBIGUOUS[int(path[:-3])] for path in indexed(repo)] == []
    assert "front matter" in result.stdout + result.stderr


def test_ordinary_pages_are_not_taken_for_drafts(repo):
    write_each(repo, ORDINARY)
    repo.run()
    assert len(indexed(repo)) == len(ORDINARY)


def test_a_drafts_folder_is_neither_indexed_nor_included(repo):
    repo.write("blog/_drafts/plan.md", page("Secret", "One"))
    repo.write("host.md", page("Host", "One") + "\n{{#include blog/_drafts/plan.md}}\n")
    repo.run()
    assert indexed(repo) == {"host.md"} and "Secret" not in str(repo.records())


def test_an_included_draft_stays_out_until_it_is_published(repo):
    directives = [
        '--8<-- "plan.md"',
        '--8<-- "plan.md:4:"',
        "{{#include plan.md:4:}}",
        "<!--@include: ./plan.md#one-->",
        "<<< ./plan.md",
        "```{include} plan.md\n:start-line: 3\n```",
        "```{literalinclude} plan.md\n```",
        "import Plan from './plan.md'\n\n<Plan />",
        "{{#include host0.md}}",
    ]
    hosts = {f"host{number}.md": directive for number, directive in enumerate(directives)}
    for path, directive in hosts.items():
        repo.write(path, f"{page('Host', 'One')}\n{directive}\n")
    repo.write("plan.md", "---\ndraft: true\n---\n" + page("Secret", "One"))
    result = repo.run()
    assert "Secret" not in str(repo.records()) and "it is a draft" in result.stdout + result.stderr

    repo.edit("plan.md", "true", "false")
    repo.run()
    # The two files that are included whole are not indexed a second time.
    assert {record["path"] for record in repo.records() if "Secret" in record["text"]} == set(hosts) - {"host0.md"}


def test_a_large_value_is_left_out_of_the_metadata(repo):
    tags = ", ".join(f"tag{number}" for number in range(15_000))
    repo.write("a.md", f"---\ntitle: Plan\ndraft: false\ntags: [{tags}]\n---\n" + page("A", "One", "Two"))
    result = repo.run()
    assert [record["metadata"] for record in repo.records()] == [{"title": "Plan"}] * 2
    assert "`tags` in the front matter is over 2,000 bytes" in result.stdout + result.stderr


MANY_KEYS = "".join(f"k{number}=1\n" for number in range(9000))


@pytest.mark.parametrize(
    ("front", "cause"),
    [
        ("+++\n" + "a." * 90_000 + "a=1\n+++", "over 20 parts"),
        ("+++\nb=1\n[" + '"a" . ' * 15_000 + f"a]\n{MANY_KEYS}+++", "over 20 parts"),
        ("+++\nb={" + "'a'." * 40_000 + "a=1}\n+++", "over 20 parts"),
        ("+++\nb=" + "[" * 90_000 + "\n+++", "too deeply"),
        ("---\na: &a {" + MANY_KEYS.replace("=1\n", ",") + "}\n<<: [" + "*a," * 30_000 + "]\n---", "too many"),
        ("---\na: &a " + "x" * 90_000 + "\ntags: [" + "*a," * 30_000 + "]\n---", "too many"),
        ("---\na: [" + ("[" * 300 + "]" * 300 + ",") * 300 + "]\n---", "too deeply"),
        ("---\ntags: " + "1:" * 90_000 + "1.0\n---", "over 2,000 bytes"),
        ('{"tags": ' + "[" * 90_000 + "\n}", "not valid JSON"),
    ],
    ids=range(9),
)
def test_front_matter_that_would_take_long_to_read_is_refused(repo, front, cause):
    repo.write("a.md", f"{front}\n" + page("A", "One"))
    result = repo.run()
    assert cause in result.stdout + result.stderr and indexed(repo) == {"a.md"}
