"""Small repositories whose configurations hide pages, or leave it in doubt. A page is written as just its mark."""

DOCS = "'@docusaurus/plugin-content-docs'"
PLUGIN = f"[{DOCS}, {{id: 'i', path: 'internal'}}]"
TWO_FOLDERS = {"docs/a.md": "Shown", "internal/a.md": "Secret"}
ONE_FOLDER = {"docs/a.md": "Shown", "docs/internal/a.md": "Secret"}
ALL_IN_DOUBT = {"docs/a.md": "Secret", "docs/internal/a.md": "Secret"}
VERSIONS = {"versions.json": '["2", "1"]', "versioned_docs/version-2/a.md": "Shown"}


def docusaurus(pages, docs="{}", plugins="[]", before="", more=""):
    config = f"{before}\nmodule.exports = {{presets: [['classic', {{docs: {docs}}}]], plugins: {plugins}, {more}}}"
    return {"docusaurus.config.js": config, **pages}


def excluding(before, pages=ALL_IN_DOUBT):
    """A site whose `exclude` some statements make."""
    return docusaurus(pages, "docs", before=f"let exclude = [], docs = {{exclude}};\n{before}")


def mkdocs(config, pages=ONE_FOLDER):
    return {"mkdocs.yml": f"site_name: Kiln\n{config}\n", **pages}


def sphinx(config, pages=ONE_FOLDER):
    return {"docs/conf.py": f"extensions = ['myst_parser']\n{config}\n", **pages}


def hugo(config, pages):
    return {"hugo.toml": f'baseURL = "https://kiln.test/"\n{config}\n', "content/a.md": "Shown", **pages}


def page(front, mark="Secret"):
    return f"---\n{front}\n---\n\n{mark}"


JAVASCRIPT = {
    "plugin after &&": docusaurus(TWO_FOLDERS, plugins=f"[process.env.A && {PLUGIN}].filter(Boolean)"),
    "plugin in a spread": docusaurus(TWO_FOLDERS, plugins=f"[...(process.env.A ? [{PLUGIN}] : [])]"),
    "plugin in a choice": docusaurus(TWO_FOLDERS, plugins=f"process.env.A ? [{PLUGIN}] : []"),
    "plugin by a default": docusaurus(TWO_FOLDERS, plugins=f"(process.env.A ?? 'true') === 'true' ? [{PLUGIN}] : []"),
    "plugin filtered": docusaurus(TWO_FOLDERS, plugins=f"[{PLUGIN}].filter(one => isWanted(one))"),
    "plugin joined": docusaurus(TWO_FOLDERS, plugins=f"[].concat(process.env.A ? [{PLUGIN}] : [])"),
    "plugin mapped": docusaurus(
        TWO_FOLDERS, plugins=f"[...(process.env.A ? ['internal'] : [])].map(path => [{DOCS}, {{id: 'i', path}}])"
    ),
    **{
        f"plugin pushed: {statement}": docusaurus(
            TWO_FOLDERS, plugins="list", before=f"const list = []\nconst add = () => list.push({PLUGIN});\n{statement}"
        )
        for statement in (
            "if (process.env.A) add()",
            "process.env.A && add()",
            "isPublic() || add()",
            "isPublic() ? 1 : add()",
            "(() => { if (isPublic()) return; add() })()",
            "for (const a of [1]) { if (isPublic()) continue; add() }",
            "for (const a of [1, 2]) { if (a === 2) add(); if (isPublic()) break }",
            "(() => { for (const a of [1]) { if (isPublic()) return } add() })()",
            "(() => { switch (kind()) { case 1: return } add() })()",
            "for (const a of folders()) add()",
            "while (more()) add()",
            "switch (kind()) { case 1: add() }",
            "try { load() } catch { add() }",
            "folders().forEach(add)",
            "[...(process.env.A ? [1] : [])].forEach(add)",
            "add(); list.pop()",
            "add(); list.length = 0",
        )
    },
    "plugin pushed for certain": docusaurus(
        {"docs/a.md": "Shown", "internal/a.md": "Shown"},
        plugins="list",
        before=f"const list = []\nfor (const a of [1]) {{ for (const b of [1]) break; list.push({PLUGIN}) }}",
    ),
    "plugin in both branches": docusaurus(
        {"docs/a.md": "Shown", "internal/a.md": "Shown"}, plugins=f"process.env.A ? [{PLUGIN}, 'b'] : [{PLUGIN}]"
    ),
    "plugin named in include": docusaurus(
        {"mdkc.toml": 'include = ["docs/", "internal/"]', "docs/a.md": "Shown", "internal/a.md": "Shown"},
        plugins=f"[process.env.A && {PLUGIN}]",
    ),
    "plugin not named in include": docusaurus(
        {"mdkc.toml": 'include = ["*.md"]', **TWO_FOLDERS}, plugins=f"[process.env.A && {PLUGIN}]"
    ),
    "docs switched off": docusaurus({"docs/a.md": "Secret", "blog/a.md": "Shown"}, "process.env.A ? {} : false"),
    "folder": docusaurus({"docs/a.md": "Secret"}, "{path: process.env.A ? 'docs' : 'public'}"),
    "next version": docusaurus({**VERSIONS, "docs/a.md": "Secret"}, "{includeCurrentVersion: process.env.A === '1'}"),
    "some versions": docusaurus(
        {**VERSIONS, "docs/a.md": "Secret", "versioned_docs/version-1/a.md": "Secret"},
        "{onlyIncludeVersions: process.env.A ? ['2'] : undefined}",
    ),
    "unknown versions": docusaurus({**VERSIONS, "docs/a.md": "Secret"}, "{onlyIncludeVersions: ['2', ...more()]}"),
    "no versions": docusaurus(
        {"versions.json": '["1"]', "versioned_docs/version-1/a.md": "Secret", "docs/a.md": "Shown"},
        "{disableVersioning: !!process.env.A}",
    ),
    "next version, perhaps": docusaurus(
        {**VERSIONS, "docs/a.md": "Secret"}, "{includeCurrentVersion: isPublic() ? false : undefined}"
    ),
    "no versions, perhaps": docusaurus(
        {"versions.json": '["1"]', "versioned_docs/version-1/a.md": "Secret", "docs/a.md": "Shown"},
        "{disableVersioning: isPublic() ? true : undefined}",
    ),
    "no next version": docusaurus({**VERSIONS, "docs/a.md": "Secret"}, "{includeCurrentVersion: false}"),
    "versions of a function": docusaurus(
        {"versions.json": '["1"]', "versioned_docs/version-1/a.md": "Secret", "docs/a.md": "Secret"},
        "{onlyIncludeVersions: chosen()}",
    ),
    "another plugin": docusaurus(TWO_FOLDERS, plugins="[['redirects', {id: 'i', path: 'internal'}]]"),
    "no docs": docusaurus({"docs/a.md": "Secret", "blog/a.md": "Shown"}, "false"),
    "version not indexed": docusaurus({**VERSIONS, "docs/a.md": "Secret"}, "{versions: {current: {noIndex: true}}}"),
    "preset in doubt": {
        "docusaurus.config.js": "module.exports = {presets: [process.env.A && ['classic', {}]]}",
        "docs/a.md": "Secret",
    },
    "named and a draft": docusaurus(
        {"mdkc.toml": 'include = ["internal/"]', "internal/a.md": page("draft: true"), "internal/_b.md": "Secret"},
        plugins=f"[process.env.A && {PLUGIN}]",
    ),
    "named and excluded": docusaurus(
        {"mdkc.toml": 'include = ["docs/"]', **ONE_FOLDER}, "{exclude: ['internal/**', ...more()]}"
    ),
    "noIndex": docusaurus({**VERSIONS, "docs/a.md": "Secret"}, "{versions: {current: {noIndex: !process.env.A}}}"),
    "language": docusaurus(
        {"docs/a.md": "Shown", "i18n/fr/docusaurus-plugin-content-docs/current/a.md": "Secret"},
        more="i18n: {defaultLocale: 'en', locales: process.env.A ? ['en', 'fr'] : ['en']}",
    ),
    "include": docusaurus(ONE_FOLDER, "{include: ['*.md', process.env.A && 'internal/*']}"),
    "exclusion taken back": docusaurus(ONE_FOLDER, "{exclude: ['internal/**', process.env.A && '!internal/a.md']}"),
    "exclusion of a variable": docusaurus(ONE_FOLDER, "{exclude: process.env.A === undefined ? [] : ['internal/**']}"),
    "exclusion after ||": docusaurus(ALL_IN_DOUBT, "{exclude: require('own').hidden || []}"),
    "exclusion of a function": docusaurus(ALL_IN_DOUBT, "{exclude: process.env.A ? [1].reduce(f) : []}"),
    "options spread": docusaurus(ALL_IN_DOUBT, "{...[1].reduce(f)}"),
    "exclusion pushed": excluding("if (process.env.A) exclude.push('internal/**')", ONE_FOLDER),
    "exclusion in a handler": excluding("try { load() } catch { exclude.push('internal/**') }", ONE_FOLDER),
    "exclusion at last": excluding("try {} finally { exclude.push('internal/**') }", ONE_FOLDER),
    "exclusion logged": excluding("console.log(docs)", {"docs/a.md": "Shown"}),
    **{
        f"exclusion: {statement}": excluding(statement)
        for statement in (
            "exclude.splice(0, 0, 'internal/**')",
            "exclude[0] = 'internal/**'",
            "require('own').hide(docs)",
            "await hide(exclude)",
            "docs[key()] = ['internal/**']",
            "folders().forEach(one => exclude.push(one))",
            "[1].reduce((_, one) => exclude.push(one))",
            "if (process.env.A) Object.assign(docs, {exclude: []})",
            "[docs] = load(); docs = {exclude: docs}",
        )
    },
    "fence include": docusaurus(
        {"docs/a.md": "```js file=./a.js\n```", "docs/a.js": "Shown"},
        "{remarkPlugins: [require('remark-code-import')]}",
    ),
    "plain Markdown": docusaurus(
        {"docs/a.md": "import A from './_a.md'\n\n<A />\n\nShown", "docs/_a.md": "Secret"},
        more="markdown: {format: 'detect'}",
    ),
    "vitepress folder": {".vitepress/config.js": "export default {srcDir: process.env.A}", "a.md": "Secret"},
    "vitepress against assistants": {
        "docs/.vitepress/config.js": "import llms from 'vitepress-plugin-llms'\n"
        "export default {vite: {plugins: [llms({ignoreFiles: ['internal/*']})]}}",
        **ONE_FOLDER,
    },
    "vuepress password": {
        "docs/.vuepress/config.js": "export default {theme: hope({encrypt: {config: {'/internal/': 'a'}}})}",
        **ONE_FOLDER,
    },
    "vuepress one password": {
        "docs/.vuepress/config.js": "export default {theme: hope({encrypt: {global: true}})}",
        **ALL_IN_DOUBT,
    },
    "vuepress patterns": {
        "docs/.vuepress/config.js": "export default {pagePatterns: ['**/*.md', process.env.A && '!internal']}",
        "docs/a.md": "Shown\n\n<!-- @include: ./a.txt -->",
        "docs/a.txt": "Secret",
        "docs/internal/a.md": "Secret",
    },
    "rspress folder": {"rspress.config.js": "export default {root: process.env.A}", "docs/a.md": "Secret"},
    "rspress version": {
        "rspress.config.js": "export default {multiVersion: {default: '1', versions: ['1', process.env.A && '2']}}",
        "docs/1/a.md": "Shown",
        "docs/2/a.md": "Secret",
    },
    "nextra": {
        "next.config.mjs": "import nextra from 'nextra'\nexport default nextra({})({})",
        "app/_meta.global.js": "export default {b: {display: 'hidden'}, c: {items: {a: {display: 'hidden'}}}}",
        "content/_meta.js": "export default {b: 'B', d: {display: process.env.A}, e: {display: process.env.A}}",
        "content/a.mdx": "Shown\n\n```js file=./a.js\n```",
        "content/c/b.mdx": "Shown",
        **dict.fromkeys((f"content/{name}" for name in ("a.js", "b.mdx", "c/a.mdx", "d.mdx", "e/a.mdx")), "Secret"),
    },
    "fumadocs": {
        "source.config.ts": "import {defineDocs} from 'fumadocs-mdx/config'\n"
        "export const a = defineDocs({dir: ['a', process.env.A && 'b']})\n"
        "export const c = defineDocs({dir: 'c', docs: {files: chosen()}})",
        "a/a.mdx": "Shown\n\n{% include 'a.txt' %}",
        **dict.fromkeys(("a/a.txt", "b/a.mdx", "c/a.mdx"), "Secret"),
    },
    "starlight loader": {
        "astro.config.mjs": "import starlight from '@astrojs/starlight'\nexport default {}",
        "src/content.config.ts": "import {glob} from 'astro/loaders'\nexport const collections = {docs: define("
        "{loader: glob({base: './src/content/docs', pattern: ['**/*.md', '!internal/**']})})}",
        "src/content/docs/a.md": "Shown",
        "src/content/docs/internal/a.md": "Secret",
    },
}

PYTHON = {
    "star": sphinx("from base import *", {"docs/base.py": "exclude_patterns = ['internal/*']", **ONE_FOLDER}),
    "star of a package": sphinx("exclude_patterns = []\nfrom own.conf import *", ALL_IN_DOUBT),
    "star before anything": sphinx("from own.conf import *", ALL_IN_DOUBT),
    **{
        f"followed: {code}": sphinx(f"exclude_patterns = []\n{code}")
        for code in (
            "exclude_patterns.insert(0, 'internal/*')",
            "exclude_patterns: list = ['internal/*']",
            "exclude_patterns = ['a'] + ['internal/*']",
            "more = ['internal/*']\nexclude_patterns = ['a', *more]",
            "if f():\n    exclude_patterns = ['internal/*']\nelse:\n    exclude_patterns = []",
            "if f():\n    pass\nelse:\n    exclude_patterns = ['internal/*']",
            "with f():\n    exclude_patterns = ['internal/*']",
            "try:\n    exclude_patterns = ['internal/*']\nexcept OSError:\n    pass",
            "try:\n    f()\nfinally:\n    exclude_patterns = ['internal/*']",
            "exclude_patterns = ['internal/*']\ntry:\n    import own\n    exclude_patterns = []\nexcept:\n    pass",
            "exclude_patterns = ['internal/*']\ntry:\n    f()\nexcept OSError:\n    exclude_patterns = []",
            "exclude_patterns = ['internal/*']\nfor a in f():\n    exclude_patterns = []",
            "exclude_patterns = ['internal/*']\nmatch f():\n    case 1:\n        exclude_patterns = []",
            "a = {'b': ['internal/*']}\nif f():\n    a['b'] = []\nexclude_patterns = ['internal/*'] if a else []",
            "name = 'internal'\nexclude_patterns = [f'{name}/*']",
            "exclude_patterns = ['internal/*'] or []",
            "exclude_patterns = [] or [] or ['internal/*']",
            "exclude_patterns = ['internal/*']\nif f():\n  try:\n    exclude_patterns = []\n  except:\n    pass",
            "same = exclude_patterns\nsame += ['internal/*']",
            "for name in ['internal/*']:\n    exclude_patterns.append(name)",
            "try:\n    import own\nexcept ImportError:\n    exclude_patterns = ['internal/*']",
            "match f():\n    case 1:\n        exclude_patterns.extend(['internal/*'])",
            "exclude_patterns = ['internal/*']\nif tags.has('a'):\n    exclude_patterns = []",
            "exclude_patterns = ['internal/*']\nprint(exclude_patterns)\ndef setup(app):\n    app.connect('a', f)",
            "include_patterns = ['*.md']\nif f():\n    include_patterns.append('internal/*')",
        )
    },
    **{
        f"not followed: {code}": sphinx(f"exclude_patterns = []\n{code}", ALL_IN_DOUBT)
        for code in (
            "hide(exclude_patterns)",
            "from own import a as exclude_patterns",
            "exclude_patterns = hidden('a', ['b'])",
            "include_patterns = ['*.md', 'internal/*']\ninclude_patterns.remove('internal/*')",
            "from own import exclude_patterns",
            "exclude_patterns, a = hidden()",
            "exclude_patterns = 'a'\nexclude_patterns += hidden()",
            "exclude_patterns[:] = ['internal/*']",
            "_ = exclude_patterns.append('internal/*')",
            "exclude_patterns = hidden() or []",
            "exec(open('more.py').read())",
            "globals().update(more())",
            "def setup(app):\n    app.config.exclude_patterns.append('internal/*')",
            "def f(app, config):\n    config['exclude_patterns'] = ['internal/*']",
            "def f():\n    global exclude_patterns\n    exclude_patterns = ['internal/*']",
            "include_patterns = chosen()",
        )
    },
    "set only in a function": sphinx("def setup(app):\n    app.config.exclude_patterns = ['internal/*']", ALL_IN_DOUBT),
    **{
        f"substitution: {code}": sphinx(
            f"myst_enable_extensions = ['substitution']\nmyst_substitutions = {{'open': True}}\n{code}",
            {"docs/a.md": "{{ 'Secret' if open }} Shown"},
        )
        for code in (
            "myst_substitutions['open'] = False",
            "if f():\n    myst_substitutions['open'] = False",
            "myst_substitutions['open'] = False\nif f():\n    myst_substitutions['open'] = True",
            "myst_substitutions.update(more())",
            "del myst_substitutions['open']",
            "del myst_substitutions",
            "myst_substitutions = {'open': True, **{'open': False}}",
            "myst_substitutions = {'open': True, **{**more()}}",
            "myst_substitutions = {'open': True, f(): {}}",
            "myst_substitutions = {'open': True, **more()}",
        )
    },
    "substitution of a page": sphinx(
        "myst_enable_extensions = ['substitution']\nmyst_substitutions = {'a': True, 'b': True}",
        {
            "mdkc.toml": "variables = {b = false}",
            "docs/a.md": page("myst: {substitutions: {a: false}}", "{{ 'Secret' if a }} {{ 'Secret' if b }} Shown"),
        },
    ),
    "todo": sphinx("todo_include_todos = True", {"docs/a.md": "```{todo}\nShown\n```"}),
    "todo by a variable": sphinx(
        "todo_include_todos = os.getenv('A', True)", {"docs/a.md": "```{todo}\nSecret\n```\n\nShown"}
    ),
}

HIDING_FRONT_MATTER = (
    "password: 1234",
    "llms: false",
    "encrypt: true",
    "visibility: Internal",
    "requires_auth: true",
    "draft: true",
    "published: false",
    "mdkc: false",
    "unlisted: true",
    "params: {private: true}",
    "search: {exclude: true}",
    "robots: noindex, follow",
    "robots: {index: false}",
    "head: [[meta, {name: robots, content: noindex}]]",
    "audience: [all, Staff]",
)
HOOK = "def on_files(files, config):\n    files.remove(files.get_file_from_path('internal/'))"
SNIPPETS = {"docs/a.md": '--8<-- "a.txt"\n\n--8<-- "b.txt"', "parts/a.txt": "Shown", "docs/b.txt": "Secret"}
DATA = {
    "enabled in CI": mkdocs("plugins: [exclude: {enabled: !ENV [CI, false], glob: [internal/*]}]"),
    "enabled by a variable": mkdocs("plugins: [exclude: {enabled: !ENV [A, false], glob: [internal/*]}]"),
    "never enabled": mkdocs("plugins: [exclude: {enabled: false, glob: [a.md]}]", {"docs/a.md": "Shown"}),
    "group": mkdocs("plugins: [group: {plugins: [exclude: {glob: [internal/*]}]}]"),
    "one password": mkdocs("plugins: [encryptcontent: {global_password: !ENV A}]", ALL_IN_DOUBT),
    "one secret": mkdocs("plugins: [encryptcontent: {use_secret: A}]", ALL_IN_DOUBT),
    "named and not built": mkdocs("exclude_docs: internal/", {"mdkc.toml": 'include = ["docs/"]', **ONE_FOLDER}),
    "not in the summary": {"book.toml": "", "src/SUMMARY.md": "- [A](a.md)", "src/a.md": "Shown", "src/b.md": "Secret"},
    "withdrawn and included": {
        "a.md": '--8<-- "b.md"\n\n--8<-- "_drafts/a.md"\n\n--8<-- "c.md"\n\nShown',
        "b.md": page("mdkc: false"),
        "c.md": page("draft: true"),
        "_drafts/a.md": "Secret",
    },
    "global level": mkdocs("plugins: [encryptcontent: {password_inventory: {_global: a}}]", ALL_IN_DOUBT),
    "password file": mkdocs("plugins: [encryptcontent: {password_file: a.yml}]", ALL_IN_DOUBT),
    "tracked password file": mkdocs(
        "plugins: [encryptcontent: {password_file: a.yml}]", {"a.yml": "_global: a", **ALL_IN_DOUBT}
    ),
    "levels": mkdocs(
        "plugins: [encryptcontent]",
        {"docs/a.md": "Shown", "docs/b.md": page("level: staff"), "docs/c.md": page("use_secret: A")},
    ),
    "level of a folder": mkdocs(
        "plugins: [encryptcontent, meta]", {"docs/internal/.meta.yml": "level: a", **ONE_FOLDER}
    ),
    "level with no plugin": mkdocs("", {"docs/a.md": page("level: beginner", "Shown")}),
    "unknown plugin": mkdocs("plugins: [file-filter]", ALL_IN_DOUBT),
    "unknown folder": mkdocs("docs_dir: !ENV A", ALL_IN_DOUBT),
    "hook": mkdocs("hooks: [hook.py]", {"hook.py": HOOK, **ONE_FOLDER}),
    "public variant": mkdocs("", {"mkdocs.public.yml": "INHERIT: mkdocs.yml\nexclude_docs: internal/", **ONE_FOLDER}),
    "future post": mkdocs(
        "plugins: [blog: {draft_if_future_date: true}]",
        {"docs/blog/posts/a.md": page("date: 2020-01-01", "Shown"), "docs/blog/posts/b.md": page("date: 2099-01-01")},
    ),
    "language not built": mkdocs(
        "plugins: [i18n: {languages: [{locale: en, default: true}, {locale: fr, build: !ENV A}]}]",
        {"docs/a.md": "Shown", "docs/a.fr.md": "Secret"},
    ),
    "snippet folders": mkdocs("markdown_extensions: [pymdownx.snippets: {base_path: [parts]}]", SNIPPETS),
    "macros module": mkdocs(
        "plugins: [macros]\nextra: {open: true}",
        {
            "main.py": "def define_env(env):\n    env.variables['open'] = False",
            "docs/a.md": "{% if open %}Secret{% endif %}{% if not unset %}Secret{% endif %}Shown",
        },
    ),
    "macros include": mkdocs(
        "plugins: [macros]",
        {
            "docs/a.txt": "{% set open = false %}",
            "docs/a.md": "{% set open = true %}{% include 'a.txt' %}{% if open %}Shown{% else %}Secret{% endif %}",
        },
    ),
    "forced rendering": mkdocs(
        "plugins: [macros: {render_by_default: false, force_render_paths: '*'}]",
        {"docs/a.md": "{% if false %}Secret{% endif %}Shown"},
    ),
    "folder's front matter": mkdocs("plugins: [meta]", {"docs/internal/.meta.yml": "draft: yes", **ONE_FOLDER}),
    "date in a name": hugo(
        '[frontmatter]\ndate = [":filename", ":default"]',
        {
            "content/2099-01-01-a.md": "Secret",
            "content/2099-01-01-b/index.md": "Secret",
            "content/2020-01-01-c.md": "Shown",
        },
    ),
    "date before the name": hugo(
        '[frontmatter]\ndate = ["date", ":filename"]', {"content/2020-01-01-a.md": page("date: 2099-01-01")}
    ),
    "dates": hugo(
        "",
        {
            "content/b.md": page("published: 2099-01-01"),
            "content/c.md": page("date: 2099-01-01"),
            "content/d.md": page("expiryDate: 2020-01-01"),
            "content/e.md": page("date: 2020-01-01\nexpiryDate: 2099-01-01", "Shown"),
        },
    ),
    "date under another key": hugo(
        '[frontmatter]\npublishDate = ["launch"]\nexpiryDate = ["until", ":default"]',
        {"content/b.md": page("launch: 2099-01-01"), "content/c.md": page("until: 2020-01-01")},
    ),
    "roles": hugo(
        "[roles.guest]\n[roles.member]",
        {
            "content/b.md": page("sites: {matrix: {roles: [member]}}"),
            "content/c.md": page("sites: {matrix: {roles: ['! guest', '**']}}"),
            "content/d.md": page("sites: {matrix: {roles: ['**']}}", "Shown"),
            "content/e/_index.md": page("cascade: {sites: {matrix: {roles: [member]}}}", ""),
            "content/e/a.md": "Secret",
        },
    ),
    "mounted for a role": hugo(
        "[[module.mounts]]\nsource = 'content'\ntarget = 'content'\n"
        "[[module.mounts]]\nsource = 'staff'\ntarget = 'content/staff'\nsites.matrix.roles = ['member']",
        {"staff/a.md": "Secret"},
    ),
    "bundle of a declared site": {
        "mdkc.toml": 'site = "hugo"\ndocs_dir = "docs"',
        "docs/a.md": "Shown",
        "docs/b/index.md": page("headless: true"),
        "docs/b/c.md": "Secret",
    },
    "jekyll production": {
        "_config.yml": "exclude: [b.md]",
        "_config_production.yml": "exclude: [c.md]",
        "a.md": page("a: 1", "Shown"),
        **dict.fromkeys(("b.md", "c.md"), page("a: 1")),
    },
    "jekyll's own includes": {
        "_config.yml": "includes_dir: parts",
        "mdkc.toml": "variables = {jekyll = {environment = 'staging'}}",
        "_includes/a.txt": "Secret",
        "parts/a.txt": "Shown",
        "a.md": page("a: 1", "{% include a.txt %} {% if jekyll.environment == 'production' %}Secret{% endif %}"),
    },
    "MDX in a .md file": docusaurus({"docs/a.md": "{false && <p>Secret</p>} Shown"}),
    "MDX with no site": {"a.mdx": "{false && <p>Secret</p>} Shown"},
    "not among the pages": {
        "mdkc.toml": 'include = ["*"]',
        "docs/docfx.json": '{"build": {"content": [{"files": ["*.md"]}]}}',
        **ONE_FOLDER,
    },
    "outside the site": mkdocs("", {"docs/a.md": "Shown", "notes/a.md": "Secret"}),
    "folders of drafts and parts": {
        "a.md": "Shown",
        **dict.fromkeys(("_drafts/a.md", "_includes/a.md", "b/_partials/a.md", "_a.mdx"), "Secret"),
    },
    "mintlify sign-in": {
        "docs.json": '{"navigation": {"groups": [{"public": true, "pages": ["a"]}, {"pages": ["b", "c"]}]}}',
        "a.mdx": "Shown",
        "b.mdx": "Secret",
        "c.mdx": page("public: true", "Shown"),
    },
    "gitbook spaces": {
        "gitbook-docs.yaml": "site:\n  structure:\n  - {type: space, content: {directory: a}}\n"
        "  - {type: space, draft: true, content: {directory: b}}\n"
        "  - {type: space, condition: visitor.claims.a, content: {directory: c}}",
        "a/README.md": "Shown",
        **dict.fromkeys(("b/README.md", "c/README.md"), "Secret"),
    },
    "mdbook with no preprocessor": {
        "book.toml": "[build]\nuse-default-preprocessors = false",
        "src/a.md": "Shown {{#include a.txt}}",
        "src/a.txt": "Secret",
    },
    "front matter": {
        "mdkc.toml": "skip_when = {audience = 'staff'}",
        "a.md": page("password: ''\nvisibility: public\nllms: true\nrobots: all\naudience: all", "Shown"),
        **{f"b{number}.md": page(front) for number, front in enumerate(HIDING_FRONT_MATTER)},
    },
}

EXCLUDING = "site_name: Kiln\nexclude_docs: internal/"
DECLINED = {
    "in a folder of examples": {
        "examples/a/mkdocs.yml": EXCLUDING,
        "examples/a/docs/templates/a.md": "Shown",
        "examples/a/docs/internal/a.md": "Secret",
    },
    "in exclude": {"mdkc.toml": 'exclude = ["mkdocs.yml"]', "mkdocs.yml": EXCLUDING, **ONE_FOLDER},
    "no site": {"mdkc.toml": 'site = "none"', "mkdocs.yml": EXCLUDING, **ONE_FOLDER},
    "another generator": {"mdkc.toml": 'site = "vitepress"', "mkdocs.yml": EXCLUDING, **ONE_FOLDER},
    "beside another": {"docs/_config.yml": "exclude: [internal]", "mkdocs.yml": "site_name: Kiln", **ONE_FOLDER},
    "nojekyll": {"docs/_config.yml": "exclude: [internal]", "docs/.nojekyll": "", **ONE_FOLDER},
    "jupyter book": {"docs/_config.yml": "exclude_patterns: [internal/*]", "docs/_toc.yml": "", **ONE_FOLDER},
    "hexo": {"_config.yml": "source_dir: docs\nignore: [internal/**]", "package.json": '{"hexo": {}}', **ONE_FOLDER},
    "sphinx without MyST": {"docs/conf.py": "exclude_patterns = ['internal']", **ONE_FOLDER},
    "password": {
        "mdkc.toml": 'site = "none"',
        "mkdocs.yml": "site_name: Kiln\nplugins: [encryptcontent: {global_password: a}]",
        **ALL_IN_DOUBT,
    },
    "only some files": {"mdkc.toml": 'site = "none"', **docusaurus(ONE_FOLDER, "{include: ['*.md']}")},
    "unreadable": {"tests/a/mkdocs.yml": "[", "tests/a/docs/a.md": "Shown"},
}

SLOW = "content/" + "a" * 60 + "!.md"
PATTERNS = {
    "quick in Go": hugo("ignoreFiles = ['content/(\\w+[-_/]?)+\\.bak$']", {f"content/{'pot-' * 12}a.md": "Shown"}),
    "slow anywhere": hugo("ignoreFiles = ['content/(a|aa)+\\.bak$|z']", {SLOW: "Secret"}) | {"content/a.md": ""},
}

REPOSITORIES = JAVASCRIPT | PYTHON | DATA | DECLINED | PATTERNS
