"""Random templates and expressions. Each text in them is a word of its own, which tells what branches ran."""

from itertools import count

VALUES = """\
t: true
f: false
y: yes
n: no
quoted: "false"
zero: 0
one: 1
two: 2
half: 1.5
ver: 1.10
octal: 010
digits: "2"
blank_text: ""
word: clay
words: "a b,c,"
nothing:
day: 2030-01-01
no_items: []
items: [clay, tin, "1"]
flags: [true, false, 0, null]
table: {word: tin, f: no, inner: {t: on}}
rows: [{name: a, open: true, rank: 2}, {name: b, open: false, rank: 1}, {name: c, open: "true", rank: "10"}, {name: d}]
"""
NAMES = [line.partition(":")[0] for line in VALUES.splitlines()]
PATHS = [
    *NAMES,
    "unset",
    "table.word",
    "table.f",
    "table.inner.t",
    "table.unset",
    "items[0]",
    "items[5]",
    "rows[1].open",
]


class Grammar:
    """Expands each `<rule>` in a text by a random one of the rule's choices. The first choice ends the recursion."""

    def __init__(self, chance, rules):
        self._chance, self._rules, self._words = chance, rules, count()

    def make(self, rule, depth=0):
        if rule == "w":
            return f"w{next(self._words)}"
        choices = self._rules[rule]
        first, *parts = (choices[0] if depth > 3 and "«" in "".join(choices) else self._chance.choice(choices)).split(
            "«"
        )
        expanded = (self.make(part.partition("»")[0], depth + 1) + part.partition("»")[2] for part in parts)
        return first + "".join(expanded)


LIQUID = {
    "page": ["«block» «block» «block»"],
    "block": [
        "«w»",
        "{% if «condition» %}«w» «block»{% endif %}",
        "{% if «condition» %} «w» {% elsif «condition» %} «block» {% else %} «w» {% endif %}",
        "{% unless «condition» %} «block» {% else %} «w» {% endunless %}",
        "{% case «term» %} {% when «term», «term» %} «w» {% when «term» %} «block» {% else %} «w» {% endcase %}",
        "{% for x in «list»«options» %} «block» «jump» «w» {{ forloop.«fact» }} {% else %} «w» {% endfor %}",
        "{% assign «local» = «value» %}",
        "{% capture «local» %}«block»{% endcapture %}",
        "{% include part.md p=«term» %}",
        "{{ «value» }}",
        "{{ «value» }}",
    ],
    "jump": ["", "{% if «condition» %}{% break %}{% endif %}", "{% if «condition» %}{% continue %}{% endif %}"],
    "fact": ["index", "rindex", "first", "last", "length"],
    "options": ["", "", " reversed", " limit:2", " offset:1", " reversed limit:2 offset:1"],
    "list": ["site.items", "site.rows", "site.flags", "site.no_items", "site.table", "(1..3)", "«term»"],
    "condition": ["«test»", "«test»", "«test» and «test»", "«test» or «test» and «test»"],
    "test": ["«term»", "«term» «sign» «term»", "«term» «sign» «term»", "«term» == empty", "«term» != blank"],
    "sign": ["==", "==", "!=", "<", ">=", "contains"],
    "value": [
        "«term»",
        "«term» | «filter»",
        "«term» | «filter» | «filter»",
        "site.rows | «by field» | map: 'name' | join",
    ],
    "by field": ["where: 'open', «term»", "where: 'rank', «term»", "sort: 'rank'", "group_by: 'open'"],
    "filter": [
        *("size", "first", "last", "reverse", "join: '-'", "upcase", "capitalize", "strip", "escape", "sort"),
        *("uniq", "push: «term»", "concat: site.flags"),
        *("split: ','", "split: ' '", "split: ''", "default: «term»", "append: «term»", "plus: «term»", "minus: 1"),
        "replace: 'a', «term»",
    ],
    "term": ["«source»«path»"] * 6
    + ["«local»", "x", "x.open", "«constant»", "«constant»", "«source»«path».«property»"],
    "source": ["site.", "site.", "page.", "site.data.values."],
    "property": ["size", "first", "last"],
    "path": PATHS,
    "local": ["a", "b"],
    "constant": ["true", "false", "nil", "0", "1", "1.0", "'clay'", "''", "'1'", "'true'"],
}
LIQUID_PART = "{% if include.p %} p1 {% assign a = include.p %} {% else %} p2 {% endif %}"

JINJA = {
    "page": ["«block» «block» «block»"],
    "block": [
        "«w»",
        "{% if «value» %}«w» «block»{% endif %}",
        "{% if «value» %} «w» {% elif «value» %} «block» {% else %} «w» {% endif %}",
        "{% for x in «list»«choice» %} «block» «w» {{ loop.«fact» }} {% else %} «w» {% endfor %}",
        "{% for x, a in table.items() %} «block» {% endfor %}",
        "{% set «local» = «value» %}",
        "{% set «local» %}«block»{% endset %}",
        "{% with «local» = «term» %} «block» {% endwith %}",
        "{% filter upper %} «block» {% endfilter %}",
        "{{ «value» }}",
        "{{ «value» }}",
    ],
    "choice": ["", "", " if «value»"],
    "fact": ["index", "revindex", "first", "last", "length"],
    "list": ["items", "rows", "flags", "no_items", "table", "word", "unset", "rows | selectattr('open')"],
    "value": [
        *("«term»", "«term»", "not «term»", "«term» «sign» «term»", "«term» is «test»", "«term» is not «test»"),
        *("(«value») and «term»", "«term» or («value»)", "'«w»' if «term» else «term»", "('«w»' if «term»)"),
        *("«term» | «filter»", "«term» | «filter»", "«term» ~ «term»", "«term» + «term»", "«term» in [«term», 1]"),
        *("table.get('f', «term»)", "word.startswith('c')", "words[1:3]"),
    ],
    "sign": ["==", "==", "!=", "<", ">=", "in", "not in"],
    "test": ["defined", "undefined", "none", "string", "number", "true", "false", "mapping"],
    "filter": ["length", "first", "join('-')", "upper", "int", "string", "default('«w»')", "default('«w»', true)"],
    "term": ["«source»«path»"] * 6 + ["«local»", "x", "«constant»", "«constant»"],
    "source": ["", "", "config.extra.", "page.meta."],
    "path": PATHS,
    "local": ["a", "b"],
    "constant": ["true", "false", "none", "0", "1", "1.0", "'clay'", "''", "'1'"],
}

JAVASCRIPT = {
    "page": [
        "(«value») ? 'yes' : 'no'",
        "String(«value»)",
        "(() => { let a = «term», l = ['k']; «steps» return «end» })()",
    ],
    "steps": ["«step» «step» «step»"],
    "step": [
        "a = «term»;",
        "if («value») l.push('«w»');",
        "if («value») { «step» } else { «step» }",
        "if («value») return '«w»';",
        "«term» && l.push('«w»');",
        "«term» ?? (a = '«w»');",
        "for (const x of v.flags) { if (x === «term») «jump»; «step» }",
        "v.items.forEach(x => { if (x !== «term») l.unshift(x) });",
        "l = l.concat(«term»);",
        "l = [...l.filter(x => x !== «term»), '«w»'];",
        "l.pop();",
        "{ const {f: q = '«w»', nothing = '«w»', unset = '«w»'} = v; a = q + '' + nothing + unset }",
        "switch («term») { case 1: a = '«w»'; break; default: l.push('«w»') }",
    ],
    "jump": ["break", "continue"],
    "end": ["String(a)", "String(l.length)", "String(l[1])", "l.includes(«term») ? 'yes' : 'no'"],
    "value": [
        *("«term»", "«term»", "!«term»", "(«value») «sign» «term»", "«term» «sign» («value»)", "«term» «sign» «term»"),
        *("(«value») ? «term» : «term»", "`a${«term»}`", "[«term», «term»].filter(Boolean).length"),
        *("[«term»].flat()[0]", "({...v.table, f: «term»}).f", "({f: 1, ...«term»}).f", "Object.keys({b: 1, 2: 1})[0]"),
        *("v.items.find(x => x === «term»)", "v.flags.includes(«term»)", "«term»?.length", "typeof «term»"),
    ],
    "sign": ["===", "!==", "==", "!=", "&&", "||", "??", "+", "-", "<", ">="],
    "term": ["«source».«path»"] * 5 + ["(«constant»)"] * 2,
    "source": ["v", "frontMatter"],
    "path": PATHS,
    "constant": ["true", "false", "null", "undefined", "0", "1", "1.0", "'clay'", "''", "'1'", "[]", "'🚀'"],
}

GO = {
    "page": ["«block»«block»{{ if .Inner }}{{ end }}"],
    "block": [
        "{{ .Inner }}",
        "a",
        "{{ if «value» }}«block»{{ end }}",
        "{{ if «value» }}«block»{{ end }}",
        "{{ if «value» }}a{{ else if «value» }}«block»{{ else }}«block»{{ end }}",
        "{{ $a := «value» }}{{ if $a }}«block»{{ end }}",
        "{{ $a := false }}{{ if «value» }}{{ $a = true }}{{ end }}{{ if $a }}«block»{{ end }}",
        "{{ with «value» }}{{ $.Inner }}{{ end }}",
    ],
    "value": [
        "«term»",
        "«term»",
        "not «term»",
        "and «term» («value»)",
        "or «term» («value»)",
        "eq «term» «term»",
        "«term» | default true",
    ],
    "term": [
        *(
            "hugo.IsServer",
            "hugo.IsProduction",
            "site.Params.t",
            ".Site.Params.f",
            "site.Params.unset",
            "site.Params.word",
        ),
        *(
            ".Page.Params.f",
            ".Page.Params.t",
            '(.Get "on")',
            '(.Get "off")',
            '(.Get "text")',
            '(.Get "unset")',
            '"clay"',
        ),
        '(getenv "HUGO_UNSET")',
    ],
}
