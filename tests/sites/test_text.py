"""Each site's templates, includes and links, from a repository's files to the text of one page."""

import pytest

from mdkc_action.config.settings import Settings
from mdkc_action.pipeline.document import parse_source
from mdkc_action.pipeline.sites import find_sites
from mdkc_action.repo.source import FolderSource

JEKYLL = {
    "_config.yml": "url: https://kiln.test\nbaseurl: /v\nrelease: 4.2\nis_open: true",
    "_data/pots.yml": "- {name: Clay}\n- {name: Tin}",
    "_includes/note.html": '<div class="x">Mind {{ include.what }}.</div>',
    "_includes/loop.md": "{% include loop.md %}{% include loop.md %}",
    "pond.md": "---\npermalink: /water/\n---\nPond.",
}
MKDOCS = {
    "mkdocs.yml": "site_url: https://kiln.test/v/\nplugins: [macros]\n"
    "extra: {release: '4.2', os: [a, b], key: !ENV KEY}",
    "docs/parts/a.yaml": "a: {{ release }}\nb: 2\n",
    "docs/pond.md": "Pond.",
    "docs/pot.png": "",
}
HUGO = {
    "hugo.toml": 'baseURL = "https://kiln.test/v/"\n[params]\nRelease = "4.2"',
    "layouts/shortcodes/release.html": "{{/* The release. */}}\nv{{- .Site.Params.release -}}\n",
    "layouts/shortcodes/reuse.html": '{{ readFile (printf "parts/%s" (.Get 0)) }}',
    "parts/a.md": "Release {{< param release >}}.",
    "content/deep/pond.md": "---\ntitle: Pond\n---\nPond.",
}
DOCUSAURUS = {
    "docusaurus.config.js": "export default {url: 'https://kiln.test', baseUrl: '/v/', presets: [['classic', {}]]}",
    "src/drip.py": "print('<b>')\n",
    "src/facts.js": "export const release = '4.' + '2'",
    "docs/_part.mdx": "Mind {props.what}.",
}
SITES = {
    "jekyll": (JEKYLL, "a.md"),
    "mkdocs": (MKDOCS, "docs/a.md"),
    "bare mkdocs": ({"mkdocs.yml": "site_name: Kiln"}, "docs/a.md"),
    "mkdocs with hooks": ({"mkdocs.yml": "hooks: [fill.py]"}, "docs/a.md"),
    "hugo": (HUGO, "content/a.md"),
    "docusaurus": (DOCUSAURUS, "docs/a.mdx"),
    "docfx": (
        {"docfx.json": '{"build": {"content": ["*.md"]}}', "a.cs": "#region A\n  a();\n#endregion\nb();"},
        "a.md",
    ),
    "vuepress": ({"vuepress.config.js": "export default {}", "a.js": "a()\nb()"}, "a.md"),
    "gitbook": (
        {
            "docs.yaml": "site:\n  structure:\n  - type: space\n    content: {directory: ./}",
            "SUMMARY.md": "* [A](a.md)",
            "parts/b.md": "Mind.",
        },
        "a.md",
    ),
    "sphinx": (
        {"conf.py": "myst_enable_extensions = ['substitution']\nmyst_substitutions = {'release': '4.2'}"},
        "a.md",
    ),
    "none": ({}, "a.md"),
}


def read(folder, site, body, **settings):
    files, path = SITES[site]
    for name, text in {**files, path: f"---\ntitle: A\nheat: low\n---\n{body}\n"}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    source, settings = FolderSource(folder), Settings(**settings)
    page = parse_source(path, source, settings, find_sites(source, settings)).page
    return "\n\n".join(chunk.text for chunk in page.chunks), page


@pytest.mark.parametrize(
    ("site", "body", "expected"),
    [
        ("jekyll", "`kiln-{{ site.release }}` {{ page.heat | upcase }}", "`kiln-4.2` LOW"),
        ("jekyll", "{% if site.is_open and page.heat == 'low' %}Yes{% else %}No{% endif %}", "Yes"),
        ("jekyll", "A{% if site.internal %} secret{% endif %}", "A"),
        ("jekyll", "{% for pot in site.data.pots -%}\n- {{ pot.name }}\n{% endfor %}", "- Clay\n- Tin"),
        ("jekyll", '{% include note.html what="frost" %}', "Mind frost."),
        ("jekyll", "`{% raw %}{{ site.release }}{% endraw %}`", "`{{ site.release }}`"),
        ("jekyll", "{% highlight c %}\na();\n{% endhighlight %}", "```c\na();\n```"),
        (
            "jekyll",
            "[a]({{ site.baseurl }}{% link pond.md %}) [b]({{ '/b' | relative_url }})",
            "[a](https://kiln.test/v/water/) [b](https://kiln.test/v/b)",
        ),
        ("mkdocs", "{{ release ~ '!' }} {{ heat }} {{ os | join('/') }}{# note #}", "4.2! low a/b"),
        ("mkdocs", "{% if 'c' in os %}C{% elif release == '4.2' %}New{% endif %}", "New"),
        ("mkdocs", "```\n{% include 'parts/a.yaml' %}\n```", "```\na: 4.2\nb: 2\n```"),
        (
            "mkdocs",
            "[a](pond.md#b) ![c](pot.png) [d](#e) `[f](pond.md)` [g][]\n\n[g]: pond.md",
            "[a](https://kiln.test/v/pond/#b) ![c](https://kiln.test/v/pot.png) [d](https://kiln.test/v/a/#e) "
            "`[f](pond.md)` [g][]\n\n[g]: https://kiln.test/v/pond/",
        ),
        ("hugo", "`{{% param heat %}}` {{< release >}} {{% reuse a.md %}}", "`low` v4.2 Release 4.2."),
        ("hugo", '[a]({{< ref "pond#b" >}})', "[a](https://kiln.test/v/deep/pond/#b)"),
        (
            "hugo",
            "{{< tabpane text=true >}}\n{{% tab A %}}\nOne.\n\n    {{% /tab %}}\n{{< /tabpane >}}",
            "**A**\n\nOne.",
        ),
        ("hugo", "`{{</* param heat */>}}`", "`{{< param heat >}}`"),
        ("hugo", '{{% alert title="Frost" color="warning" %}}\nMind.\n{{% /alert %}}', "**Warning: Frost**\n\nMind."),
        (
            "docusaurus",
            "import code from '!!raw-loader!@site/src/drip.py'\n\n<CodeBlock language=\"py\">{code}</CodeBlock>",
            "```py\nprint('<b>')\n```",
        ),
        ("docusaurus", "import {release} from '../src/facts'\n\nKiln {release}, {frontMatter.heat}.", "Kiln 4.2, low."),
        ("docusaurus", "import Part from './_part.mdx'\n\n<Part what=\"frost\" />", "Mind frost."),
        ("docusaurus", "[a](/docs/b)", "[a](https://kiln.test/v/docs/b)"),
        ("docusaurus", "import Part from './\\_part.mdx'\n\n<Part what=\"frost\" />", "Mind frost."),
        ("docfx", "[!code-csharp[](a.cs#A)]", "```csharp\na();\n```"),
        ("docfx", "[!code-csharp[](A.CS#A)]", "```csharp\na();\n```"),
        ("vuepress", "{{ $frontmatter.heat }}\n\n@[code{2-2}](./a.js)", "low\n\n```js\nb()\n```"),
        (
            "gitbook",
            '{% hint style="info" %}\n{% include "parts/b.md" %}\n{% endhint %}',
            "**Info**\n\nMind.",
        ),
        ("sphinx", "{{ release }} `{{ release }}`", "4.2 `{{ release }}`"),
    ],
)
def test_the_text_is_what_the_site_shows(tmp_path, site, body, expected):
    assert read(tmp_path, site, body)[0] == expected


@pytest.mark.parametrize(
    ("site", "body", "is_listed"),
    [
        ("jekyll", "{{ site.build_number }}", True),
        ("mkdocs", "{{ ''.__class__.__mro__() }} {{ run('x') }}", True),
        ("hugo", "{{< weather >}}", True),
        ("docusaurus", "Now: {new Date()}", True),
        ("docusaurus", "![hashed by the build](./pot.png) [gone](./gone.md)", False),
        ("bare mkdocs", "{{ heat }} {% if a %}b{% endif %}", False),
        ("mkdocs with hooks", "{{ heat }}", True),
        ("sphinx", "{{ heat }}", True),
        ("none", "{{< param heat >}} [a](b.md)", False),
    ],
)
def test_what_cannot_be_known_is_left_as_written(tmp_path, site, body, is_listed):
    text, page = read(tmp_path, site, f"Dig.\n\n{body}")
    assert (text, bool(page.unresolved)) == (f"Dig.\n\n{body}", is_listed)


def test_a_page_with_no_word_besides_what_cannot_be_filled_in_is_missing(tmp_path):
    text, page = read(tmp_path, "hugo", "{{< weather >}}")
    assert (text, page.gap) == ("", "components or templates")


@pytest.mark.parametrize(
    ("site", "body"),
    [
        ("jekyll", "{{ site.release }}"),
        ("mkdocs", "{{ release }}"),
        ("hugo", "{{< param release >}}"),
        ("none", "{{release}}"),
    ],
)
def test_the_variables_setting_comes_before_the_configuration(tmp_path, site, body):
    assert read(tmp_path, site, body, variables={"release": "5"})[0] == "5"


def test_an_include_of_itself_is_a_warning(tmp_path):
    text, page = read(tmp_path, "jekyll", "{% include loop.md %}")
    assert len(text) < 2000 and any("includes itself" in line for line in page.warnings)
