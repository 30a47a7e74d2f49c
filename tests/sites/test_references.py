"""MyST's cross-references and the aliases of `tsconfig.json` lead to tracked files, and follow them as they change."""

import pytest

from mdkc_action import api
from tests.repository import FILLER

HOST = "https://kiln.test/"
SPHINX = {
    "docs/conf.py": f"extensions = ['myst_parser']\nhtml_baseurl = '{HOST}'\nexclude_patterns = ['private.md']\n",
    "docs/pond.md": f"# The pond\n\n{FILLER}\n\n(Deep_End)=\n## The deep end\n\n{FILLER}\n",
    "docs/shed.rst": "The shed\n========\n\n.. _tools:\n\nHand tools\n----------\n",
    "docs/private.md": "(plans)=\n# Secret\n",
    "docs/draft.md": "---\nmdkc: false\n---\n(sketch)=\n# Secret\n",
    "docs/internal.md": "Shown.\n\n```{only} internal\n(staff)=\n# Secret\n```\n",
}
STARLIGHT = {
    "web/astro.config.mjs": "import starlight from '@astrojs/starlight'\nimport {host} from '#facts'\n"
    "export default {site: host, integrations: [starlight({title: 'Kiln'})]}",
    "web/tsconfig.json": '// A comment.\n{"extends": ["astro/tsconfigs/strict", "../base"],}',
    "base.json": '{"compilerOptions": {"baseUrl": "shared", "paths": '
    '{"#facts": ["facts.ts"], "@parts/*": ["gone/*", "parts/*"], "@parts/wet/*": ["wet/*"]}}}',
    "shared/facts.ts": f"export const host = '{HOST}'",
    "shared/parts/dry.mdx": "Dry it.",
    "shared/wet/dry.mdx": "Wet it.",
}


def record_of(repo, path):
    api.update(repo.root)
    return next(record for record in repo.records() if record["path"] == path)


def write(repo, files):
    for path, text in files.items():
        repo.write(path, text, add=False)
    repo.git("add", "-A")


def test_a_cross_reference_becomes_a_link(repo):
    links = {
        "{doc}`../pond`": f"[The pond]({HOST}pond.html)",
        "{doc}`water </pond>`": f"[water]({HOST}pond.html)",
        "{doc}`/shed`": f"[The shed]({HOST}shed.html)",
        "{ref}`deep_end`": f"[The deep end]({HOST}pond.html#deep-end)",
        "{ref}`a spade <tools>`": f"[a spade]({HOST}shed.html#tools)",
        "[](#tools)": f"[Hand tools]({HOST}shed.html#tools)",
        "[swim](deep_end)": f"[swim]({HOST}pond.html#deep-end)",
        "[](../pond.md)": f"[The pond]({HOST}pond.html)",
        "``{doc}`../pond` ``": "``{doc}`../pond` ``",
    }
    write(repo, SPHINX | {"docs/guide/a.md": "# A\n\n" + "".join(f"- {one}\n" for one in links)})
    assert record_of(repo, "docs/guide/a.md")["text"].split("\n- ")[1:] == list(links.values())


def test_a_cross_reference_never_quotes_or_links_to_what_is_left_out(repo):
    body = "{ref}`plans` {ref}`sketch` {ref}`staff` {doc}`private` {doc}`draft` {doc}`internal` {ref}`nowhere`"
    write(repo, SPHINX | {"docs/a.md": f"# A\n\n{body}\n"})
    text = record_of(repo, "docs/a.md")["text"]
    assert "Secret" not in text and text.count(HOST) == 1 and f"{HOST}internal.html" in text


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("docs/shed.rst", "Hand tools", "Old spades", "[Old spades]("),
        ("docs/pond.md", "The deep end", "The far end", "[The far end]("),
        ("docs/pond.md", "## The deep", "(later)=\n## The deep", "pond.html#later"),
    ],
)
def test_a_cross_reference_follows_its_target(repo, path, old, new, expected):
    write(repo, SPHINX | {"docs/a.md": "# A\n\n{ref}`tools` {ref}`deep_end` {ref}`later`\n"})
    for _ in range(2):  # the second run notes that every answer still holds
        assert expected not in record_of(repo, "docs/a.md")["text"]
    repo.edit(path, old, new)
    assert expected in record_of(repo, "docs/a.md")["text"]


def test_an_alias_leads_to_its_file_from_a_configuration_and_from_a_page(repo):
    page = "web/src/content/docs/a.mdx"
    imports = "import Dry from '@parts/dry.mdx'\nimport Wet from '@parts/wet/dry.mdx'\n"
    write(repo, STARLIGHT | {page: f"---\ntitle: A\n---\n{imports}\n<Dry />\n\n<Wet />\n"})
    for _ in range(2):
        record = record_of(repo, page)
        assert (record["url"], record["text"]) == (f"{HOST}a/", "Dry it.\n\nWet it.")
    repo.edit("base.json", '"parts/*"', '"wet/*"')
    assert record_of(repo, page)["text"] == "Wet it.\n\nWet it."


def test_a_page_follows_a_change_to_an_alias_that_only_it_uses(repo):
    page, aliases = "docs/a.mdx", '{"extends": "./paths.json"}'
    files = {"docusaurus.config.js": "export default {presets: [['classic', {}]]}", "tsconfig.json": aliases}
    files |= {"paths.json": '{"compilerOptions": {"paths": {"~part.mdx": ["parts/one.mdx"]}}}'}
    write(
        repo,
        files
        | {
            "parts/one.mdx": "One.",
            "parts/two.mdx": "Two.",
            page: "---\ntitle: A\n---\nimport P from '~part.mdx'\n\n<P />\n",
        },
    )
    for _ in range(2):
        assert record_of(repo, page)["text"] == "One."
    repo.edit("paths.json", "one", "two")
    assert record_of(repo, page)["text"] == "Two."
