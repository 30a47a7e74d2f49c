"""What is withheld is counted, and the `variables` line that `doctor` gives for it brings it back."""

import json
import re

import pytest

from tests.leaks.configurations import REPOSITORIES
from tests.leaks.marks import write_all
from tests.leaks.passages import files_of


@pytest.mark.parametrize(
    ("site", "body"),
    [
        ("jekyll", "{% if site.hooked %}Kept{% endif %}"),
        ("jekyll", "{% assign a = site.github.is_open %}{% if a %}Kept{% endif %}"),
        ("jekyll", "{% if site.data.flags.odd.a %}Kept{% endif %}"),
        ("jekyll", "{% internal %}Kept{% endinternal %}"),
        ("mkdocs", "{% if given %}Kept{% endif %}"),
        ("mkdocs", "{{ 'Kept' if git.is_tagged }}"),
        ("docusaurus", "{process.env.BETA && <p>Kept</p>}"),
        ("docusaurus", "<Internal>Kept</Internal>"),
        ("docusaurus", "<Only if={isBeta}>Kept</Only>"),
        ("docusaurus", "import Staff from '@site/src/Staff'\n\n<Staff>Kept</Staff>"),
        ("hugo", "{{< todo >}}Kept{{< /todo >}}"),
        ("hugo", "{{< s19 >}}Kept{{< /s19 >}}"),
        ("sphinx", "```{only} internal\nKept\n```"),
        ("vitepress", '<p v-if="flags.beta">Kept</p>'),
        ("markdoc", "{% if $flags.beta %}Kept{% /if %}"),
        ("gitbook", "{% if space.vars.beta %}Kept{% endif %}"),
        ("none", "{% if beta %}Kept{% endif %}"),
    ],
)
def test_doctor_gives_the_line_that_settles_a_passage(repo, site, body):
    files = {name: text for name, text in files_of(site, [f"{body}\n\nStart"]).items() if name != "mdkc.toml"}
    write_all(repo, files)
    assert "1 passage withheld" in repo.run().stdout and "Kept" not in json.dumps(repo.records())
    [finding] = json.loads(repo.run("doctor", "--json").stdout)["withheld"]
    assert "Kept" not in json.dumps(finding)

    repo.write("mdkc.toml", re.search(r"`(variables.* = )false`", finding["reason"])[1] + "true")
    assert "withheld" not in repo.run().stdout and "Kept" in json.dumps(repo.records())


def test_a_run_says_when_doubt_has_emptied_a_site(repo):
    write_all(repo, REPOSITORIES["unknown plugin"])
    result = repo.run()
    assert "in doubt" in result.stdout + result.stderr and "file-filter" in repo.run("doctor").stdout


def test_a_date_that_cannot_be_read_keeps_its_page_out(repo):
    pages = {
        "h/content/a.md": "---\npublishDate: soon\n---\nSecret",
        "j/_posts/2020-01-01-a.md": "---\ndate: soon\n---\nSecret",
    }
    write_all(repo, {"h/hugo.toml": "", "j/_config.yml": "", **pages})
    assert repo.run(code=3).stderr.count("'soon' cannot be read") == 2 and repo.records() == []


def test_withheld_text_reaches_no_model(repo, model):
    write_all(repo, files_of("jekyll", [f"{'Shown. ' * 20}{{% if page.url %}}Secret{{% endif %}}"]))
    repo.run(*model.flags)
    sent = json.dumps(model.take())
    assert "Shown" in sent and "Secret" not in sent
