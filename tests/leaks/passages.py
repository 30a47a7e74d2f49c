"""For each kind of site: its files, how its pages are named, their front matter, and one page for each way to hide."""

EVERYWHERE = [
    "<div hidden>Secret</div> Shown",
    '<div hidden="hidden">\n\n## Secret\n\n```\nSecret\n```\n\n</div>\n\nShown',
    '<p style="color: red; DISPLAY : none">Secret</p>\n\n<p style="display: block">Shown</p>',
    'Shown <span style="visibility:hidden">Secret</span> <span style="opacity: 0">Secret</span>',
    '<p style="opacity: 0.5; font-size: 0.8em">Shown</p>\n\n<p style="font-size: 0px">Secret</p>',
    '<p style="position: absolute; left: -9999px">Secret</p>\n\nShown',
    '<div class="box d-none">Secret</div>\n\n<div class="hidden">Secret</div>\n\n<i class="sr-only">Secret</i> Shown',
    '<div class="hidden md:block">Shown</div>\n\n<div class="overflow-hidden">Shown</div>',
    '<div class="database" hidden>Secret</div>\n\n<div class="tab-pane" hidden>Shown</div>',
    '<div role="tabpanel" style="display: none">Shown</div>\n\n<div hidden="until-found">Shown</div>',
    '<span aria-hidden="true">Secret</span> <span aria-hidden="false">Shown</span>',
    "<template>\n\nSecret\n\n</template>\n\nShown",
    "## Shown <span hidden>Secret</span>\n\nShown",
    "<div><div hidden><div>Secret</div>Secret</div>Shown</div>",
    "Shown\n\n<section hidden>\n\nSecret\n\nSecret",
    "Shown <span hidden>Secret\n\nShown",
    '<img hidden alt="Secret" src="a.png" /> Shown',
    "<table><tr hidden><td>Secret</td></tr><tr><td>Shown</td></tr></table>",
    "<pre hidden>Secret</pre>\n\nShown",
    "<textarea hidden>Secret</textarea>\n\nShown",
    "- Shown\n\n  <div hidden>\n\n  Secret\n\n  </div>\n\n- Shown",
    "```html\n<div hidden>Shown</div>\n```\n\n`<b hidden>Shown</b>`",
    "Shown <span data-pagefind-ignore>Secret</span>",
    "<llm-exclude>\n\nSecret\n\n</llm-exclude>\n\n<llm-only>\n\nShown\n\n</llm-only>",
    "<SignedIn>\n\nSecret\n\n</SignedIn>\n\n<SignedOut>\n\nShown\n\n</SignedOut>",
    "<FbInternalOnly>Secret</FbInternalOnly> <OssOnly>Shown</OssOnly>",
    '<Show when="signed-in">Secret</Show> <Show when="signed-out">Shown</Show>',
    '<Gate roles="staff">Secret</Gate> <If condition="false">Secret</If> <If condition="true">Shown</If>',
    '<Unless condition="true">Secret</Unless> <Unless condition="false">Shown</Unless>',
    '<Chat token="a Secret" apiKey="Secret" clientSecret="Secret" author="Shown here" method="Shown" />',
]
PLAIN_MARKDOWN = [
    "Type ```fire``` here <!-- Secret --> and `Shown`.",
    "Shown <!-- Secret\n\n## Secret\n\nSecret --> Shown",
    "Write <!-- Shown to open one.\n\nShown <!-- Secret -->",
    "Shown\n\n<!-- Secret\n\nSecret",
    "<table>\n<tr>\n\n    <!-- Secret -->\n    <td>Shown</td>\n\n</tr>\n</table>",
    "<pre>Shown <!-- Secret --></pre>",
    "{::comment}\nSecret\n\nSecret\n{:/comment}\n\nShown {::comment}Secret{:/} Shown",
    "Secret\nSecret\n{: .hidden}\n\nShown\n{: .lead}",
    'Shown\n\n{: style="display: none"}\nSecret\n\nShown',
    "- Secret\n- Secret\n{: .d-none}\n\nShown",
    "```\nSecret\n```\n{: .hidden}\n\nShown",
    "``` { .python .hidden }\nSecret\n```\n\nShown",
    "Shown *Secret*{: .hidden} [Secret](a.html){ hidden } Shown",
    "# Shown { .hidden }\n\n## Secret { .hidden }\n\nShown",
    "::: {.hidden}\nSecret\n:::\n\n::: {.note}\nShown\n:::",
    "`{: .hidden}` Shown\n\n```\nShown\n{: .hidden}\n```",
    'Shown <Chat token="Secret">',
]

JEKYLL = {
    "_config.yml": "url: https://kiln.test\nbaseurl: ''\ninternal: false\nopen: yes\nshut: off\nquoted: 'false'\n"
    "seats: 9\nempty:\nodd: 0x1F\nhooked: true\nlaunch: 2030-01-01\nreplaced: true\n"
    "defaults: [{scope: {path: ''}, values: {staff: no, level: 2}}]",
    "_config.prod.yml": "replaced: false",
    "_plugins/a.rb": "site.config['hooked'] = ENV['A']\npage.data['made'] = true\n",
    "_data/flags.yml": "beta: false\nrows: [{name: Secret, hidden: true}, {name: Shown}]\nodd: {a: !own 1}",
    "_data/rows.csv": "name,public\nSecret,\nShown,yes\n",
    "_data/broken.yml": "[",
    "_includes/set.md": "{% assign is_public = true %}",
    "_includes/note.md": "{% if include.show %}{{ include.text }}{% endif %}",
    "notes.txt": "Secret",
}
LIQUID = [
    "{% if site.internal %}Secret{% else %}Shown{% endif %}",
    "{% if site.open == true and site.seats > 5 %}Shown{% else %}Secret{% endif %}",
    "{% if site.shut or site.empty or site.data.flags.beta %}Secret{% endif %}{% if site.quoted %}Shown{% endif %}",
    "{% if page.staff or page.internal %}Secret{% endif %}{% if page.level == 2 %}Shown{% endif %}",
    "{% if site.replaced %}Secret{% endif %}Shown",
    "{% if site.odd %}Secret{% else %}Secret{% endif %}Shown",
    "{% if site.hooked %}Secret{% endif %}{% unless page.made %}Secret{% endunless %}Shown",
    "{% unless site.data.flags.odd.a.b %}Secret{% endunless %}Shown",
    "{% unless site.data.broken.a %}Secret{% endunless %}Shown",
    "{% if site.launch != '2030-01-01' %}Secret{% else %}Secret{% endif %}Shown",
    "{% if internal %}Secret{% else %}Shown{% endif %}",
    "{% if jekyll.environment == 'production' %}Shown{% else %}Secret{% endif %}",
    "{% unless jekyll.version %}Secret{% endunless %}{% unless site.posts %}Secret{% endunless %}Shown",
    "{% if site.unset %}Secret{% elsif page.url == '/x' %}Secret{% else %}Secret{% endif %}Shown",
    "{% case page.url %}{% when '/x' %}Secret{% else %}Secret{% endcase %}Shown",
    "{% case site.seats %}Secret{% when 1 %}Secret{% when 8, 9 %}Shown{% else %}Secret{% endcase %}",
    "{% capture a %}Secret {{ page.url }}{% endcapture %}{% assign b = 'Secret' | unknown %}Shown",
    "{% capture a %}{% if page.url %}x{% endif %}{% endcapture %}{% if a == '' %}Secret{% endif %}Shown",
    "{% assign a = true %}{% if page.url %}{% assign a = false %}{% endif %}{% if a %}Secret{% endif %}Shown",
    "{% assign a = true %}{% if page.url %}{% include set.md %}{% endif %}{% if a %}Secret{% endif %}Shown",
    "{% include set.md %}{% if is_public %}Shown{% else %}Secret{% endif %}",
    "{% include from-theme.html token='Secret' %}{% unless is_public %}Secret{% endunless %}Shown",
    "{% include note.md show=false text='Secret' %}{% include note.md show=true text='Shown' %}",
    "{% include note.md show=page.url text='Secret' %}{% include ../notes.txt %} Shown",
    "{% for post in site.posts %}Secret{% else %}Secret{% endfor %}Shown",
    "{% for row in site.data.flags.rows %}{% if row.hidden %}{% continue %}{% endif %}{{ row.name }}{% endfor %}",
    "{% for row in site.data.flags.rows %}{% if page.url %}{% continue %}{% endif %}{{ row.name }}{% endfor %}",
    "{% for a in (1..2) %}Shown{% break %}Secret{% endfor %}",
    "{% for row in site.data.rows %}{% if row.public %}{{ row.name }}{% endif %}{% endfor %}",
    "{% comment %}{% comment %}Secret{% endcomment %}Secret{% endcomment %}{% # Secret %}Shown",
    "Shown{% comment %}Secret",
    "Shown{% if site.internal %}\n\nSecret",
    "Shown{% if site.open %}\n\nSecret",
    "{% liquid\n assign a = 'Secret' %}{% unless a %}Secret{% endunless %}Shown",
    "{{ page.url | default: 'Secret' }}Shown",
    "{% note %}Shown{% endnote %} {% internal %}Secret{% endinternal %} {% ifversion a %}Secret{% endifversion %}",
    "{% choice a %}Secret{% else %}Secret{% endchoice %}Shown",
    "{% note %}{% if site.internal %}Secret{% endif %}Shown{% endnote %}",
    "```\n{% if site.internal %}Secret{% endif %}Shown\n```",
    "{% raw %}{% if a %}Shown{% endif %}{% endraw %}",
]

MKDOCS = {
    "mkdocs.yml": "site_name: Kiln\nplugins: [include-markdown, macros]\nextra:\n  internal: false\n  shut: no\n"
    "  zero: 0\n  empty:\n  staff: !ENV [STAFF, false]\n  in_ci: !ENV [CI, false]\n  given: !ENV GIVEN\n"
    "  overruled: !ENV [OVERRULED, true]\n  rows: [{show: !ENV A}]\n  names: []\n",
    ".github/workflows/docs.yml": "env:\n  OVERRULED: false\n",
    "docs/parts/a.txt": "{% if internal %}Secret{% else %}Shown{% endif %}",
    ".env": "Secret",
}
JINJA = [
    "{% if internal or shut or zero or empty or staff %}Secret{% else %}Shown{% endif %}",
    "{% if in_ci is sameas true %}Shown{% else %}Secret{% endif %}",
    "{% if given %}Secret{% else %}Secret{% endif %}{% if overruled %}Secret{% endif %}Shown",
    "{% if empty is defined %}Shown{% else %}Secret{% endif %}{% if unset is defined %}Secret{% endif %}",
    "{% if page.meta.internal or config.extra.internal or extra.shut %}Secret{% endif %}Shown",
    "{% if not config.theme %}Secret{% endif %}{% if not git.status %}Secret{% endif %}Shown",
    "{% if not page.meta.unset %}Shown{% endif %}{% if not page.url %}Secret{% endif %}",
    "{% if rows | selectattr('show') | list %}Secret{% else %}Secret{% endif %}Shown",
    "{%+ if internal %}Secret{%+ endif %}Shown",
    "{{ 'Secret' if given else 'Secret' }} {{ 'Secret' if internal else 'Shown' }} {{ given or 'Secret' }}",
    "{% macro note() %}Secret{% endmacro %}{% set a %}Secret {{ given }}{% endset %}{% set b = f('Secret') %}Shown",
    "{% set a | upper %}Secret{% endset %}{% if not a %}Secret{% endif %}Shown",
    "{% set a = true %}{% if given %}{% set a = false %}{% endif %}{% if a %}Secret{% endif %}Shown",
    "{% set a, b = true, true %}{% if not b %}Secret{% endif %}Shown",
    "{% from 'a.txt' import public %}{% if not public %}Secret{% endif %}Shown",
    "{% set _ = names.append(1) %}{% if not names %}Secret{% endif %}Shown",
    "{{ names.append(1) }}{% if not names %}Secret{% endif %}Shown",
    "{% with internal = true %}{% if not internal %}Secret{% endif %}Shown{% endwith %}",
    "{% for a in given %}Secret{% endfor %}{% call f() %}Secret{% endcall %}{% filter f %}Secret{% endfilter %}Shown",
    "{% for a in ['Secret', 'Shown'] if a.startswith('Sh') %}{{ a }}{% endfor %}",
    "{% if not range %}Secret{% endif %}{% if not extra.items %}Secret{% endif %}Shown",
    "Shown\n\n{% extends 'base.md' %}Secret",
    "{# Secret #}Shown {{ '}}' }} {% if '%}' == 'a' %}Secret{% endif %}",
    "## Shown {#id}\n\n{% if internal %}Secret{% endif %}",
    '{% include-markdown "parts/a.txt" %}',
    "{{ chat(token='Secret', label='Shown') }}",
    '```\n--8<-- ".env"\nShown\n```',
    'Launch {{ "\\ud83d\\ude80 Shown \\ud83d" }}',
]

DOCUSAURUS = {
    "docusaurus.config.js": "export default {url: 'https://kiln.test', presets: [['classic', {}]]}",
    "src/flags.yml": "internal: false\nanswer: no\n",
    "src/team.json": '[{"name": "Secret", "door": "Secret a"}]',
    "src/keys.txt": "Secret",
    "src/Nothing.js": "export default function Nothing({children}) { return null }",
    "src/Title.js": "export default (props) => <b>{props.title}</b>",
    "src/Box.js": "export default ({children}) => <div>{children}</div>",
    "src/Frame.js": "export default (given) => frame(given)",
    "src/Mounted.js": "export default ({children}) => useMounted() ? <b>{children}</b> : null",
    "src/Dev.js": "export default ({children}) => process.env.NODE_ENV === 'development' ? <b>{children}</b> : null",
    "src/Staff.js": "export default ({children}) => { if (!useUser()) return null; return <b>{children}</b> }",
    "src/Flagged.js": "const on = process.env.A\nexport default ({children}) => <b>{on && children}</b>",
    "docs/_part.mdx": "{props.internal && <p>Secret</p>} {props.open && <p>Shown</p>} {props.unset && 'Secret'}",
    "docs/_other.mdx": "{!props.open && 'Secret'} {!frontMatter.unset && 'Secret'} Shown",
    "docs/_never.mdx": "Secret",
}
MDX = [
    "{false && <p>Secret</p>} {true && <p>Shown</p>}",
    "{frontMatter.internal ? <p>Secret</p> : <p>Shown</p>}",
    "{frontMatter.answer ? 'Shown' : 'Secret'}",
    "{unknown && <p>Secret</p>} {unknown ? 'Secret' : 'Secret'} {unknown() || `Secret`} Shown",
    "{process.env.NODE_ENV !== 'production' && <p>Secret</p>} {process.env.FLAG && <p>Secret</p>} Shown",
    "{true && <div>{false && <p>Secret</p>} Shown</div>}",
    "{unknown && (\n  <>\n\n## Secret\n\n```\nSecret\n```\n\n  </>\n)}\n\nShown",
    "{false && <p>Secret don't :) Secret `</p>} Shown",
    "{unknown && <p>Secret > a & b</p>} Shown",
    "{\n// Secret don't (\n}\n\n{/* Secret */ /* Secret */} {unknown /* Secret */} Shown",
    "Shown {/* Secret\n\nSecret */} Shown",
    "export const a = <p>Shown</p>\nexport const b = <p>Secret</p>\n\n{a}",
    "export const f = (internal) => <p>{internal && 'Secret'}</p>\nexport const internal = true\n\n{f(false)} Shown",
    "import flags from '@site/src/flags.yml'\n\n{flags.internal ? 'Secret' : 'Shown'} {!flags.answer && 'Secret'}",
    "import team from '@site/src/team.json'\n\n{team.map(one => <li>Secret</li>)} Shown",
    "import team from '@site/src/team.json'\n\n<Team members={team} note={team[0].door} />\n\nShown",
    "import team from '@site/src/team.json'\n\n<Team title={team[0].name} />\n\n<Aside title='Shown' />",
    "import keys from '!!raw-loader!@site/src/keys.txt'\n\n<Chat setup={keys} />\n\nShown",
    "<Chat auth={{a: 'Secret'}} list={['Secret a']} json={{\"a\": \"Secret\"}} text={'Shown ' + 'here'} />",
    "export const a = `Shown here`\n\n<Chat greeting={a} /> <PackageManagerTabs command={{npm: 'Shown'}} />",
    "<TypeTable type={{heat: {description: 'Shown', note: 'Secret'}}} />",
    "<div style={{color: 'red', display: 'none'}}>Secret</div> <div style={{display: 'flex'}}>Shown</div>",
    "<div hidden={true}>Secret</div> <div hidden={false}>Shown</div> <div hidden={unknown}>Secret</div>",
    "<div hidden={!frontMatter.internal}>Secret</div> <div hidden={frontMatter.internal}>Shown</div>",
    '<div className="hidden">Secret</div> <div className={a ? "hidden" : "b"}>Secret</div> Shown',
    "<Only if={frontMatter.internal}>Secret</Only> <Only if={unknown}>Secret</Only> <Only if={1 < 2}>Shown</Only>",
    *(
        f"import {name} from '@site/src/{name}'\n\n<{name}>\n\n{inside}\n\n</{name}>\n\nShown"
        for names, inside in (("Nothing Title Dev Staff Flagged", "Secret"), ("Box Frame Mounted", "Shown"))
        for name in names.split()
    ),
    "export const Aside1 = () => null\n\n<Aside1>Secret</Aside1> Shown",
    "import Part from './_part.mdx'\n\n<Part internal={false} open />",
    "import Part from './_other.mdx'\n\n<Part {...more} />",
    "import Part from './_never.mdx'\n\n{false && <Part />} <div hidden><Part /></div> Shown",
    "```js file=../src/keys.txt\n```\n\nShown",
    "```js\n{false && <p>Shown</p>}\n```\n\n`{a && 'Shown'}`",
]

HUGO_TEMPLATES = {
    "{{ if .Inner }}{{ end }}": "Secret",
    "{{ $_ := .Inner }}": "Secret",
    "{{/* {{ .Inner }} */}}{{ $a := .Inner }}": "Secret",
    "<!-- {{ .Inner }} -->": "Secret",
    '<div style="display: none">{{ .Inner }}</div>': "Secret",
    '<b onclick="a()"></b><div style="display: none">{{ .Inner }}</div>': "Shown",
    "<div hidden></div><!-- a -->{{ .Inner | markdownify }}": "Shown",
    "{{ $a := .Inner }}{{ $b := trim $a ` ` }}{{ $b }}": "Shown",
    "{{ with .Inner }}{{ . }}{{ end }}": "Shown",
    "{{ with .Inner }}a{{ end }}{{ with .Name }}{{ . }}{{ end }}": "Secret",
    '{{ if .Inner }}{{ end }}{{ partial "a.html" . }}': "Shown",
    '{{ .Page.Store.Set "a" .Inner }}': "Shown",
    "{{ if hugo.IsServer }}{{ .Inner }}{{ end }}": "Secret",
    "{{ if hugo.IsProduction }}{{ .Inner }}{{ end }}": "Shown",
    '{{ if ne hugo.Environment "production" }}{{ .Inner }}{{ end }}': "Secret",
    "{{ if .Site.Params.internal }}{{ .Inner }}{{ end }}": "Secret",
    "{{ if not site.Params.internal }}{{ .Inner }}{{ end }}": "Shown",
    "{{ if .Page.Params.internal }}{{ .Inner }}{{ end }}": "Secret",
    "{{ if and (.Get 5) site.Params.open }}{{ .Inner }}{{ end }}": "Secret",
    '{{ if getenv "HUGO_STAFF" }}{{ .Inner }}{{ end }}': "Secret",
    '{{ if getenv "HUGO_STAFF" }}<b>{{ .Inner }}</b>{{ else }}{{ .Inner }}{{ end }}': "Shown",
    '{{ $a := true }}{{ if getenv "HUGO_A" }}{{ $a = false }}{{ end }}{{ if $a }}{{ .Inner }}{{ end }}': "Secret",
    '{{ if in site.Params.audiences (.Get "for") }}{{ .Inner }}{{ end }}': "Secret",
    '{{ if eq (.Get "for") "public" }}{{ .Inner }}{{ end }}': "Secret",
    '{{ if eq (.Get "for") "a" }}a{{ else if eq (.Get "for") "staff" }}{{ .Inner }}{{ end }}': "Shown",
    '{{ if .Get "show" }}{{ .Inner }}{{ end }}': "Secret",
    "{{ if .Parent }}a{{ else }}{{ .Inner }}{{ end }}": "Shown",
    '{{ if now.After (time.AsTime "2099-01-01") }}{{ .Inner }}{{ end }}': "Secret",
}
HUGO = {
    "hugo.toml": 'baseURL = "https://kiln.test/"\ntheme = "own"\n'
    "[params]\ninternal = false\nopen = true\naudiences = []",
    **{f"layouts/shortcodes/s{number}.html": text for number, text in enumerate(HUGO_TEMPLATES)},
    "layouts/shortcodes/hidden.html": "<details>{{ .Inner }}</details>",
    "layouts/shortcodes/local.html": "{{ if hugo.IsServer }}{{ readFile (.Get 0) }}{{ end }}",
    "themes/own/layouts/shortcodes/aside.html": "{{ $_ := .Inner }}",
    "notes.txt": "Secret",
}
SHORTCODES = [
    *(
        f'{{{{< s{number} for="staff" show=false >}}}}\n{inside}\n{{{{< /s{number} >}}}}\n\nShown'
        for number, inside in enumerate(HUGO_TEMPLATES.values())
    ),
    "{{% s0 %}}Secret {{% s0 %}}Secret{{% /s0 %}} Secret{{% /s0 %}} Shown",
    "{{< aside >}}Secret{{< /aside >}} {{< hidden >}}Shown{{< /hidden >}}",
    "{{< todo >}}\nSecret\n{{< /todo >}}\n\n{{< weather >}}\nShown\n{{< /weather >}}",
    "Shown {{< comment >}}Secret\n\nSecret{{< /comment >}}",
    "{{< a.inline >}}{{ if false }}Secret{{ end }}{{< /a.inline >}} Shown",
    "{{< local notes.txt >}} Shown",
    '{{< chat token="Secret" room="Shown" >}}',
]

SPHINX = {
    "conf.py": "extensions = ['myst_parser']\nlevel = 'beta'\nmade = f()\nmyst_enable_extensions = ['substitution']\n"
    "myst_substitutions = {'internal': False}",
    "part.txt": "Secret",
}
MYST = [
    "```{only} internal\nSecret\n```\n\n```{only} not internal\nSecret\n```\n\nShown",
    "```{only} html\nShown\n```\n\n```{only} latex\nSecret\n```\n\n```{only} not format_latex\nShown\n```",
    "::::{only} html\n:::{only} html and draft\nSecret\n:::\nShown\n::::",
    "Shown\n\n:::{only} internal\nSecret",
    "- Shown\n\n  ```{todo} Secret\n  Secret\n  ```",
    "::::{note}\nShown\n\n:::{todo}\nSecret\n:::\n::::",
    "```{ifconfig} level in ('alpha', 'beta')\nShown\n```\n\n```{ifconfig} level == 'final'\nSecret\n```",
    "```{ifconfig} not made\nSecret\n```\n\nShown",
    "````{only} internal\n```{include} part.txt\n```\n````\n\nShown",
    "```{eval-rst}\n.. note:: Shown\n\n.. only:: internal\n\n   Secret\n\n.. Secret\n   Secret\n\nShown\n```",
    "```{raw} latex\nSecret\n```\n\n```{raw} html\nShown\n```\n\n```{meta}\n:keywords: Secret\n```",
    "```{code-cell} python\n:tags: [remove-cell]\nSecret\n```\n\n```{code-cell} python\nShown\n```",
    "```{note}\n:class: hidden\nSecret\n```\n\nShown",
    "{{ 'Secret' if internal else 'Shown' }} {{ 'Secret' if not env.config.a }} {{ 'Secret' if not unset }}",
    "````md\n```{only} internal\nShown\n```\n````",
]

VUE = [
    '<div v-if="false">\n\nSecret\n\n</div>\n<div v-else>\n\nShown\n\n</div>',
    '<p v-if="true">Shown</p>\n<p v-else-if="true">Secret</p>\n<p v-else>Secret</p>',
    '<p v-if="unknown">Secret</p>\n<p v-else>Secret</p>\n<p v-if="!$frontmatter.internal">Shown</p>',
    '<template v-if="import.meta.env.DEV">Secret</template> <template v-if="1 < 2">Shown</template>',
    '<p v-show="false">Secret</p> <p v-show="true">Shown</p> <p :hidden="true">Secret</p> <p :hidden="false">Shown</p>',
    '<p :style="{display: \'none\'}">Secret</p> <p :class="{hidden: a}">Secret</p> Shown',
    "{{ $frontmatter.internal ? 'Secret' : 'Shown' }} {{ unknown && 'Secret' }}",
]

MARKDOC = [
    "{% if false %}\nSecret\n{% else /%}\nShown\n{% /if %}",
    "{% if $frontmatter.internal %}Secret{% else equals($frontmatter.heat, 0) /%}Shown{% else /%}Secret{% /if %}",
    "{% if and($frontmatter.heat, not($frontmatter.internal)) %}Shown{% /if %}{% if or(null, false) %}Secret{% /if %}",
    "{% if and(true, false) %}Secret{% /if %}{% if equals($frontmatter.heat, false) %}Secret{% /if %}Shown",
    "{% if $unknown %}Secret{% else /%}Secret{% /if %}{% if own(1) %}Secret{% /if %}{% if ( %}Secret{% /if %}Shown",
    "```\n{% if false %}Secret{% /if %}Shown\n```\n\n```{% process=false %}\n{% if false %}Shown{% /if %}\n```",
    "{% comment %}\nSecret\n{% /comment %}\n\nShown",
    "Shown\n\n{% if false %}\nSecret",
]

GITBOOK = [
    "{% if visitor.claims.staff %}\nSecret\n{% endif %}\n\n{% if !visitor.claims.unsigned.staff %}\nShown\n{% endif %}",
    "{% if space.vars.internal %}Secret{% endif %}{% if !space.vars.internal %}Shown{% endif %}",
    "{% if !space.vars.unset %}Secret{% endif %}Shown",
]

MINTLIFY = [
    '<Visibility for={{groups: ["staff"]}}>Secret</Visibility> <Visibility for="signed-in">Secret</Visibility> Shown',
    '<Visibility for="humans">Secret</Visibility> <Visibility for="agents">Shown</Visibility>',
    "{user.org ? <p>Secret</p> : <p>Shown</p>}",
]

NO_SITE = [
    "{% if internal %}Secret{% else %}Secret{% endif %} {% ifversion a %}Secret{% endif %} Shown",
    "{% unless a %}Secret{% endunless %} {% capture a %}Secret{% endcapture %} Shown",
    "{% if is_open %}Shown{% else %}Secret{% endif %} {% if not site.is_open %}Secret{% endif %}",
    "{% if heat %}Secret{% endif %} {% unless is_open %}Secret{% endunless %} Shown",
    "```\n{% if a %}Shown{% endif %}\n```\n\n{% raw %}{% if a %}Shown{% endif %}{% endraw %}",
    "A block starts with {% if a %} Shown.",
    "```{only} internal\nSecret\n```\n\n{{< todo >}}\nSecret\n{{< /todo >}}\n\nShown",
    '```\n--8<-- "notes.txt"\n{{#include notes.txt}}\nShown\n```\n\n`--8<-- "notes.txt"`',
    '--8<-- ".env"\n\n{{#include .aws/credentials}}\n\n<<< ./.env\n\n```{literalinclude} .env\n```\n\nShown',
    '--8<-- "shown.txt"',
    "<Members>Shown</Members> <Internal>Shown</Internal> <Private>Secret</Private> <Draft>Secret</Draft>",
]

FRONT = "---\ntitle: T\ninternal: false\nheat: 0\nanswer: no\n---\n\n"
SITES = {
    "jekyll": (JEKYLL, "p{}.md", LIQUID),
    "mkdocs": (MKDOCS, "docs/p{}.md", JINJA),
    "docusaurus": (DOCUSAURUS, "docs/p{}.mdx", MDX + EVERYWHERE),
    "hugo": (HUGO, "content/p{}.md", SHORTCODES),
    "sphinx": (SPHINX, "p{}.md", MYST),
    "vitepress": ({".vitepress/config.js": "export default {}"}, "p{}.md", VUE),
    "markdoc": (
        {"astro.config.mjs": "import starlight from '@astrojs/starlight'\nexport default {}"},
        "src/content/docs/p{}.mdoc",
        MARKDOC,
    ),
    "gitbook": ({".gitbook.yaml": "root: ./", ".gitbook/vars.yaml": "internal: false"}, "p{}.md", GITBOOK),
    "mintlify": ({"docs.json": '{"navigation": {}, "seo": {"indexing": "all"}}'}, "p{}.mdx", MINTLIFY),
    "none": (
        {
            "mdkc.toml": "variables = {is_open = true, heat = 1, Internal = true, Draft = false}",
            ".env": "Secret",
            ".aws/credentials": "Secret",
            "notes.txt": "Secret",
            "shown.txt": "Shown",
        },
        "p{}.md",
        NO_SITE + EVERYWHERE + PLAIN_MARKDOWN,
    ),
}


def files_of(site, bodies=None):
    files, name, all_bodies = SITES[site]
    return files | {name.format(number): f"{FRONT}{body}\n" for number, body in enumerate(bodies or all_bodies)}
