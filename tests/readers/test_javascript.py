"""What can be learned from a script without running it."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdkc_action.readers.files import ConfigurationError
from mdkc_action.readers.javascript import read_script
from mdkc_action.readers.javascript.operations import from_data
from tests.sites.placing import files_of


def read(source, name="web/config.ts", **others):
    texts = {name: source} | {f"web/{path.replace('_', '.')}": text for path, text in others.items()}
    return read_script(name, files_of(texts), "web")


@pytest.mark.parametrize(
    "source",
    [
        "export default {a: 'x'}",
        "module.exports = {'a': \"\\x78\"}",
        "exports.a = 'x'",
        "const a = 'x'; const config: C = {a}; export default config satisfies C",
        "const key = 'a'; const c = {[key]: `${'x'}`} as const; export {c as default}",
        "import {defineConfig as d} from 'p'; export default d({a: '' + 'x'})",
        "import wrap from 'p'; export default wrap({b: 1})(wrap({a: 'x'}))",
        "import {defineConfig} from 'p'; export default defineConfig(({mode}) => ({a: 'x'}))",
        "export default async function () { const a = await pick('x'); return {a} }\nfunction pick(v) { return v }",
        "const base = {a: 'y', b: 1}; export default {...base, ...{a: 'x'}}",
        "const {p: {q = 'x'}, r: [, s]} = {p: {}, r: [1, 2]}; export default {a: q}",
        "export default {a: process.env.A || 'x'}",
        "export default {a: process.env.A ?? process.env.B ?? 'x'}",
        "const {A = 'x'} = process.env; export default {a: A}",
        "export default {a: process.env.A ? `/${process.env.A}/` : 'x'}",
        "const dev = process.env.NODE_ENV !== 'production'; export default {a: dev ? 'y' : 'x'}",
        "export default {a: process.env.IS_PULL_REQUEST === 'true' || process.env.A === 'preview' ? 'y' : 'x'}",
        "const v = process.env.A; export default {a: v === undefined ? 'x' : v.trim()}",
        "const c = {}; if (process.env.CI) { c.a = 'x' } else c.a = 'y'; export default c",
        "export default Object.fromEntries(['a'].map(k => [k, 'x']))",
        "export type * from './types'\nexport default {a: 'x', /* a: 'y' */ f() { return 1 }}",
    ],
)
def test_a_value_is_followed(source):
    assert read(source)["a"].text() == "x"


@pytest.mark.parametrize(
    ("source", "others"),
    [
        ("import {b as a} from './b'; export default {a}", {"b_ts": "export const b = 'x'"}),
        ("import * as b from './b.js'; export default {a: b.f()}", {"b_ts": "export function f() { return 'x' }"}),
        ("export {default} from './b'", {"b_mjs": "export * from './c'; export default {a: 'x'}", "c_js": ""}),
        ("module.exports = {...require('./b')}", {"b_js": "module.exports = {a: 'x'}"}),
        ("import b from './b.json' with {type: 'json'}; export default {a: b[0]}", {"b_json": '["x"]'}),
        ("import fs from 'fs'; export default JSON.parse(fs.readFileSync('b.json'))", {"b_json": '{"a": "x"}'}),
        ("export default {a: process.env.A || 'y'}", {"netlify_toml": "[context.production.environment]\nA = 'x'"}),
        ("import b from './b'; export default {a: 'x', b}", {"b_js": "import c from './config'; export default c"}),
        ("import b from './b'; export default {a: 'x', unused: b}", {"b_js": "not ( valid"}),
    ],
)
def test_local_imports_are_followed(source, others):
    assert read(source, **others)["a"].text() == "x"


@pytest.mark.parametrize(
    "value",
    [
        "process.env.A",
        "`/${process.env.A}/`",
        "process.env.A ? 'x' : 'y'",
        "require('p').value",
        "require('p').parse({k: 'x'}).k",
        "require('child_process').execSync('date')",
        "(function f() { return f() + f() })()",
        "(() => { let a = 'x'; while (true) a += 'x'; return a })()",
        "(() => { if (Math.random()) return 'x'; return 'y' })()",
    ],
)
def test_what_only_running_would_give_is_unknown_and_spoils_nothing_else(value):
    config = read(f"export default {{a: {value}, b: 'x'}}")
    assert (config["a"].is_unknown, config["a"].text("default"), config["b"].text()) == (True, None, "x")


def test_a_list_holds_whatever_either_branch_may_add():
    source = (
        "const a = ['p', ...(process.env.A ? ['q'] : []), process.env.B && 'r']; if (b) a.push('s'); export default {a}"
    )
    assert read(source)["a"].texts() == ["p", "q", "r", "s"]


@pytest.mark.parametrize(
    "value",
    [
        "'../docs'",
        "path.join(__dirname, '..', 'docs')",
        "path.resolve('../docs')",
        "fileURLToPath(new URL('../docs', import.meta.url))",
    ],
)
def test_a_path_is_found_in_the_repository(value):
    source = f"import path from 'node:path'; import {{fileURLToPath}} from 'url'; export default {{a: {value}}}"
    assert read(source)["a"].path("web") == "docs"


def test_a_broken_import_is_named_when_its_value_is_needed():
    with pytest.raises(ConfigurationError, match=r"web/b\.js: not valid JavaScript"):
        read("import a from './b'; export default {a}", b_js="not ( valid")["a"]


@pytest.mark.parametrize(
    "source",
    [
        "export default " + "[" * 5000 + "]" * 5000,
        "const a = [0,0,0,0,0,0,0,0,0,0];" + "a.map(() => " * 9 + "1" + ")" * 9,
        "//" + "x" * 5_000_000,
    ],
    ids=["depth", "work", "size"],
)
def test_input_past_a_limit_is_refused(source):
    with pytest.raises(ConfigurationError):
        read(source)


def test_a_text_that_doubles_is_given_up():
    assert read("let a = 'xx';" + "a = a + a;" * 60 + "export default {a}")["a"].is_unknown


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(0, 10**9) | st.text(st.characters(max_codepoint=0xD7FF)),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(st.characters(max_codepoint=0xD7FF)), inner),
    max_leaves=12,
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(JSON)
def test_any_json_reads_as_itself(value):
    assert read(f"export default {{a: {json.dumps(value)}}}")["a"].raw == (None if value is None else from_data(value))


OPERANDS = st.sampled_from(["a", "o", "'x'", "1", "[]", "null", "process.env.A", "f", "p", "Object"])
FORMS = [
    *[
        "({} + {})",
        "({} || {})",
        "({} && {})",
        "({} ? {} : a)",
        "({})[{}]",
        "({})({})",
        "[...{}, {}]",
        "`${{{}}}${{{}}}`",
    ],
    *[
        "({{...{}, k: {}}})",
        "({}).map({})",
        "({}).push({})",
        "({}).concat({})",
        "(o.k = {}, {})",
        "(({{k}}) => {})({})",
    ],
    *["Object.assign({}, {})", "new URL({}, {})", "require({}, {})", "(a = {} ?? {})", "p({}, {})"],
]
EXPRESSIONS = st.recursive(OPERANDS, lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(EXPRESSIONS)
def test_no_expression_breaks_the_reader(expression):
    config = read(f"import p from 'p'; let a = ['x'], o = {{}}, f = v => v; export default {{v: {expression}, b: 'x'}}")
    assert config["b"].text() == "x"
    assert config["v"]["k"].texts() is not None and list(config.walk())
