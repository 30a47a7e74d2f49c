"""All work in a template counts towards its limit, and a page past the limit is refused alone."""

import pytest

from tests.leaks.marks import write_all

DIGITS = "{% assign a = '0,1,2,3,4,5,6,7,8,9' | split: ',' %}"
SITE = {
    "j/_config.yml": "title: Kiln",
    "j/_data/many.json": str(list(range(100_000))),
    "m/mkdocs.yml": "site_name: Kiln\nplugins: [macros]",
    "m/docs/fine.md": "Shown",
}


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("j/a.md", "{% assign a = 'ab' %}" + "{% assign a = a | append: a %}" * 40, "characters"),
        ("j/a.md", DIGITS + "{% for b in a %}" * 9 + "{% endfor %}" * 9, "too much"),
        ("j/a.md", "{% for a in (1..999999999999) %}{% endfor %}", "too much"),
        ("j/a.md", "{% for a in (1..99) %}{% assign b = site.data.many | sort %}{% endfor %}", "too much"),
        ("j/a.md", "{% for a in (1..99) %}{% if site.data.many contains -1 %}{% endif %}{% endfor %}", "too much"),
        ("j/a.md", "{% for a in (1..9999) %}" + "Secret " * 200 + "{% endfor %}", "characters"),
        ("j/a.md", "{% if true %}" * 16 + "{% endif %}" * 16, "nested"),
        ("m/docs/a.md", "{% set a = [1] %}" + "{% set a = [a, a] %}" * 60, "too much"),
        ("m/docs/a.md", "{% set a = 'ab' %}" + "{% set a = a ~ a %}" * 60, "characters"),
        ("m/docs/a.md", "{{ 'a\nb' | indent(9999999999) }}", "characters"),
        ("m/docs/a.md", "{% set a = 'aaaaaaaaaa' %}" + "{% set a = a.replace('a', a) %}" * 9, "characters"),
        ("m/docs/a.md", "{% set a = 'aaaaaaaaaa' %}" + "{% set a = a | join(a) %}" * 9, "characters"),
    ],
    ids=range(12),
)
def test_a_page_past_a_limit_is_refused_and_the_others_are_indexed(repo, path, body, cause):
    write_all(repo, {**SITE, path: f"---\ntitle: A\n---\n{body}{{% if false %}}Secret{{% endif %}}\n"})
    result = repo.run(code=3)
    assert f"{path}: its templates" in result.stderr and cause in result.stderr
    assert [record["text"] for record in repo.records()] == ["Shown"]


@pytest.mark.parametrize(
    "body", ["{false && 'Secret'} " * 5001, "{true && <b>" * 16 + "{false && 'Secret'}" + "</b>}" * 16], ids=range(2)
)
def test_mdx_past_a_limit_is_refused(repo, body):
    write_all(repo, {"a.mdx": f"Start {body}"})
    repo.run(code=3)
    assert repo.records() == []


def test_a_pattern_that_repeats_too_often_is_a_fault_of_its_configuration(repo):
    write_all(repo, {"hugo.toml": "ignoreFiles = ['(a{9999}){9999}']", "content/a.md": "Secret"})
    assert "repeats too often" in repo.run(code=3).stderr and repo.records() == []


def test_a_slow_rewrite_or_glob_leaves_no_wrong_address_and_no_page_in_doubt(repo):
    config = "export default {sitemap: {hostname: 'https://kiln.test'}, rewrites: {'^(a|aa)+x': 'b.md'}, "
    pages = {f"{'a' * 60}.md": "Shown", f"b/{'a' * 60}.md": "Secret"}
    write_all(repo, {".vitepress/config.js": config + "srcExclude: ['b/+(a|aa)x.md']}", **pages})
    repo.run()
    assert [(record["text"], record["url"]) for record in repo.records()] == [("Shown", None)]
