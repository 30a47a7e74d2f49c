"""On generated pages, our text is the real engine's, or we say that some of it is not known and print no more."""

import html
import json
import os
import random
import re
import shutil
import subprocess

import jinja2
import pytest
import yaml

from tests.leaks import generated
from tests.leaks.generated import VALUES, Grammar
from tests.leaks.marks import write_all

PAGES = int(os.environ.get("MDKC_TEST_GENERATED_PAGES", "300"))
WORD = re.compile(r"(?i)[wp]\d+(?=\D|\Z)")
OUTPUT = re.compile(r"\{\{.*?\}\}|\{%.*?%\}")
FRONT = f"---\ntitle: T\n{VALUES}---\n"


def generate(rules):
    grammar = Grammar(random.Random(24), rules)
    return [grammar.make("page") for _ in range(PAGES)]


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def our_pages(repo, files):
    """Give each page's text and whether all of it is known, by the page's number."""
    write_all(repo, files)
    repo.run()
    findings = json.loads(repo.run("doctor", "--json").stdout)
    unsure = {one["path"] for kind in ("withheld", "template_syntax") for one in findings[kind]}
    texts = {}
    for record in repo.records():
        texts[record["path"]] = f"{texts.get(record['path'], '')} {record['text']}"
    return {int(re.search(r"\d+", path)[0]): (text, path not in unsure) for path, text in texts.items()}


def compare(sources, ours, real, least_known):
    """`real` is None for a page on which the engine fails."""
    wrong, known = [], 0
    for number, (source, expected) in enumerate(zip(sources, real, strict=True)):
        text, is_known = ours[number]
        if expected is None:
            continue
        known += is_known
        is_same = "".join(text.split()) == "".join(f"Start {expected} end".split())
        if not (is_same if is_known else set(WORD.findall(OUTPUT.sub("", text))) <= set(WORD.findall(expected))):
            wrong.append((source, text, expected))
    assert wrong == []
    assert known >= least_known * sum(expected is not None for expected in real)


def test_jinja_is_read_as_jinja_runs_it(repo):
    sources, values = generate(generated.JINJA), yaml.safe_load(VALUES)
    config = (
        yaml.safe_dump({"site_name": "Kiln", "plugins": ["macros"]}) + "extra:\n" + re.sub("(?m)^(?=.)", "  ", VALUES)
    )
    pages = {f"docs/p{number}.md": f"{FRONT}Start {source} end\n" for number, source in enumerate(sources)}

    def render(source):
        try:
            return jinja2.Template(source).render(values, config={"extra": values}, page={"meta": values})
        except (jinja2.TemplateError, TypeError):
            return None

    compare(sources, our_pages(repo, {"mkdocs.yml": config, **pages}), list(map(render, sources)), 0.6)


@needs("jekyll")
def test_liquid_is_read_as_jekyll_runs_it(repo, tmp_path):
    sources = generate(generated.LIQUID)
    site = {"_config.yml": VALUES, "_data/values.yml": VALUES, "_includes/part.md": generated.LIQUID_PART}
    pages = {f"p{number}.md": f"{FRONT}Start {source} end\n" for number, source in enumerate(sources)}
    ours = our_pages(repo, site | pages)
    # Jekyll's own build would stop at the first page that fails, and would go on to convert the Markdown.
    script = """
        site = Jekyll::Site.new(Jekyll.configuration("quiet" => true, "disable_disk_cache" => true)).tap(&:read)
        puts site.pages.to_h { |page|
          payload = site.site_payload.tap { |one| one["page"] = page.to_liquid }
          info = {registers: {site: site, page: page}}
          [page.basename, (site.liquid_renderer.file(page.path).parse(page.content).render!(payload, info) rescue nil)]
        }.to_json
    """
    real = json.loads(repo.shell("ruby", "-rjekyll", "-rjson", "-e", script).stdout)
    texts = [real[f"p{number}"] for number in range(PAGES)]
    compare(sources, ours, [text and text.strip()[len("Start") : -len("end")] for text in texts], 0.4)


@needs("node")
def test_javascript_is_read_as_node_runs_it(repo):
    sources = generate(generated.JAVASCRIPT)
    # What a YAML 1.2 library gives. The two values that are not JSON's stay unknown to us.
    values = yaml.safe_load(re.sub(r": (yes|no|on)\b", r": '\1'", VALUES)) | {"day": {}, "octal": 10}
    data = json.dumps(values)
    script = "for (const source of JSON.parse(fs.readFileSync(0))) try { console.log(JSON.stringify("
    script += (
        f"new Function('v', 'frontMatter', 'return ' + source)({data}, {data}))) }} catch {{ console.log('null') }}"
    )
    lines = subprocess.run(["node", "-e", script], input=json.dumps(sources).encode(), capture_output=True, check=True)
    real = [text and html.unescape(text) for text in map(json.loads, lines.stdout.splitlines())]
    site = {"docusaurus.config.js": "export default {presets: [['classic', {}]]}", "docs/v.json": data}
    pages = {
        f"docs/p{number}.mdx": f"{FRONT}\nimport v from './v.json'\n\nStart {{true && ({source})}} end\n"
        for number, source in enumerate(sources)
    }
    compare(sources, our_pages(repo, site | pages), real, 0.5)


@needs("hugo")
def test_a_shortcode_prints_its_content_where_hugo_does(repo):
    sources = generate(generated.GO)
    call = '{{{{< s{0} on=true off=false text="false" >}}}} w1 {{{{< /s{0} >}}}}'
    files = {
        "hugo.toml": 'baseURL = "https://kiln.test/"\n[params]\nt = true\nf = false\nword = "clay"\n',
        "layouts/_default/single.html": "{{ .Content }}",
        **{f"layouts/shortcodes/s{number}.html": source for number, source in enumerate(sources)},
        **{
            f"content/p{number}.md": f"---\nt: true\nf: false\n---\nStart {call.format(number)}"
            for number in range(PAGES)
        },
    }
    write_all(repo, files)
    repo.run()
    repo.shell("hugo", "--quiet")
    printed = {number for number in range(PAGES) if "w1" in repo.read(f"public/p{number}/index.html")}
    indexed = {int(record["path"][9:-3]) for record in repo.records() if "w1" in record["text"]}
    withheld = {int(record["path"][9:-3]) for record in repo.records() if record["withheld"]}
    assert [sources[number] for number in (indexed ^ printed) - withheld] == []
    assert len(withheld) < 0.2 * PAGES < len(printed) < 0.9 * PAGES
