"""YAML and Python configurations."""

import pytest

from mdkc_action.readers.data import read_data
from mdkc_action.readers.files import ConfigurationError
from mdkc_action.readers.python import read_python
from tests.sites.placing import files_of


def read(name, text):
    return (read_python if name.endswith(".py") else read_data)(name, files_of({name: text}))


def test_yaml_keeps_scalars_as_written_and_survives_any_tag():
    config = read("a.yml", "no: 1.10\nb: !ENV [B, x]\nc: !ENV C\nd: !!python/name:os.system\ne: !own {f: 1}\ng: off")
    assert (config["no"].text(), config["g"].flag()) == ("1.10", False)
    assert all(config[key].is_unknown for key in "bcde")


def test_yaml_merges_give_way_to_a_mappings_own_keys():
    assert read("a.yml", "a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}")["b"].raw == {"x": "1", "y": "3"}


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yml", LAUGHS),
        ("a.yml", "a: &a [*a]"),
        ("a.yml", "[" * 100_000),
        ("a.json", "[" * 500 + "]" * 500),
        ("a.toml", "a = " + "[" * 5000 + "]" * 5000),
        ("a.toml", "a." * 100_000 + "a = 1"),
        ("a.py", "a = " + "1 + " * 50_000 + "1"),
        ("a.py", "a = '\0'"),
    ],
    ids=range(8),
)
def test_input_past_a_limit_is_refused(name, text):
    with pytest.raises(ConfigurationError):
        read(name, text)


@pytest.mark.parametrize(
    "source",
    [
        "a = 'x'",
        "b: str = 'x'\na = f'{b}'",
        "a = ''\na += 'x'",
        "import os\na = os.getenv('A', 'x')",
        "import os\na = os.environ.get('A') or 'x'",
        "try:\n    a = 'x'\nexcept Exception:\n    a = 'y'",
    ],
)
def test_a_python_value_is_followed(source):
    assert read("conf.py", source)["a"].text() == "x"


@pytest.mark.parametrize("source", ["a = f()", "a = 'x'\nif f():\n    a = 'y'", "from b import a", "a, b = f()"])
def test_what_only_running_python_would_give_is_unknown(source):
    assert read("conf.py", source)["a"].is_unknown


def test_a_python_list_holds_whatever_a_branch_may_add():
    source = "a = ['p', *['q']]\nif f():\n    a += ['r']\nelse:\n    a.extend(['s'])\na.append('t')"
    assert sorted(set(read("conf.py", source)["a"].texts())) == ["p", "q", "r", "s", "t"]
