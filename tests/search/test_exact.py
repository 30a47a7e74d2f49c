"""Phrases in quotes, regular expressions and pasted errors."""

import json
import random
import re

import pytest

from mdkc_action import api
from mdkc_action.search import exact
from mdkc_action.search.pasted import message_of
from tests.repository import FILLER, page


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("It says Permission Denied here.", "permission  denied"),
        ("It says permission\ndenied here.", "permission denied"),
        ("Pass the `--frozen` **flag**.", "the --frozen flag"),
        ("Pass the `--frozen` flag.", "`--frozen` flag"),
        ("Read [the guide](https://example.com/a) first.", "the guide first"),
        ("> A quoted line that\n> goes on.", "that goes"),
        ("It doesn’t start.", "doesn't start"),
        ("Write `a => b` there.", "=>"),
        ("使用Vite环境变量来配置。", "vite环境"),
    ],
)
def test_a_phrase_is_found_as_a_reader_would_copy_it(docs, text, phrase):
    [hit] = docs.add(own=text, scattered=" and ".join(reversed(re.findall(r"[a-z]+|\w", phrase)))).search(f'"{phrase}"')
    assert (hit.record["path"], len(hit.lines)) == ("own.md", 1)


@pytest.mark.parametrize("phrase", ["denied permission", "permissions denied", "mission denied", "permision denied"])
def test_a_phrase_is_never_stemmed_mended_or_found_inside_a_word(docs, phrase):
    results = docs.add(a="It says permission denied. Mission over.").search(f"“{phrase}”")
    assert (results, results.notes) == ([], ["No line matches."])


def test_a_phrase_may_be_a_title_from_the_front_matter(docs):
    docs.write("a.md", f"---\ntitle: Cold frames\n---\n\n{FILLER}\n")
    assert [hit.lines for hit in docs.search('"cold frames"')] == [("Cold frames",)]


def test_among_other_words_a_phrase_goes_first_or_is_said_to_be_missing(docs):
    docs.add(loose="Gate permission: the gate is denied, the gate. Permission!", whole=f"{FILLER} Permission denied.")
    assert docs.paths("gate denied permission") == ["loose", "whole"]
    results = docs.search('gate "permission denied"')
    assert [(hit.record["path"], len(hit.lines)) for hit in results] == [("whole.md", 1), ("loose.md", 0)]
    results = docs.search('gate "denied gate"')
    assert (results[0].record["path"], results.notes) == ("loose.md", ['No page has "denied gate".'])


@pytest.mark.parametrize("seed", range(5))
def test_a_regex_gives_the_lines_that_pythons_own_engine_does(docs, seed):
    chance = random.Random(seed)
    lines = [" ".join(chance.choices(["pot", "Pot", "pots", "é1", "a_b", "42", "x.y"], k=4)) for _ in range(40)]
    docs.write("a.md", "# Lines\n\n" + "\n\n".join(lines))
    for _ in range(10):
        pattern = "".join(chance.choices([r"\bpot\b", r"\d+", " ", r"\w+", "(Pot|a_b)", r"\.", ".*", "$"], k=3))
        pattern = chance.choice(["", "^", "(?i)"]) + pattern
        found = [line for hit in docs.search(pattern, regex=True, paths=["a.md"]) for line in hit.lines]
        assert sorted(found) == sorted(line for line in ["# Lines", *lines] if re.search(pattern, line)), pattern


def test_a_regex_that_would_backtrack_for_ever_ends(docs):
    assert docs.add(a="a" * 1000 + "!").search("^(a+)+$", regex=True) == []


def test_a_long_line_is_shown_around_its_match(docs):
    docs.add(a=f"{FILLER * 5} Error 4711 here. {FILLER * 5}")
    for [hit] in (docs.search(r"Error \d+ here", regex=True), docs.search('"error 4711 here"')):
        assert re.fullmatch("….{100,}Error 4711 here.{50,100}…", *hit.lines)


@pytest.mark.parametrize(
    ("pattern", "cause"), [("(a", "unclosed group"), ("a(?=b)", "look-around"), ("a" * 1001, "over 1,000")]
)
def test_a_regex_that_cannot_be_used_is_a_clear_error(docs, pattern, cause):
    with pytest.raises(api.MdkcError, match=cause):
        docs.search(pattern, regex=True)


def test_an_exact_search_has_a_time_limit(docs, monkeypatch):
    monkeypatch.setattr(exact, "_MOST_SECONDS", -1)
    with pytest.raises(api.MdkcError, match="narrow it to a path"):
        docs.search("a", regex=True)


def test_the_command_prints_the_lines_and_counts_the_rest(repo):
    repo.write("a.md", page("Garden", "Soil", "Roses"))
    repo.run()
    result = repo.run("search", "--regex", r"about \w+ in", "-k", "1")
    assert f"Garden > Soil\n    | All about Soil in Garden. {FILLER}\n" in result.stdout
    assert "matches in 2 passages on 1 page" in result.stderr
    [hit] = json.loads(repo.run("search", '"about roses"', "--json").stdout)
    assert hit["lines"] == [f"All about Roses in Garden. {FILLER}"]


MESSAGE = "GlazeError: the cone 'myCone' has not been fired yet"
FRAMES = {
    "Python": "Traceback (most recent call last):\n"
    + '  File "/srv/router.py", line 7, in dispatch\n    router.dispatch(middleware)\n    ^^^^^^\n' * 3,
    "Node": "    at dispatch (file:///srv/router/middleware.js:12:5)\n    at async Router.dispatch (node:router:3:1)\n",
    "JVM": "\tat org.router.Middleware.dispatch(Middleware.java:42)\n\tat a.run(Native Method)\n\t... 9 more\n",
    "Rust": "stack backtrace:\n   0: router::middleware::dispatch\n             at ./src/router.rs:4:5\n",
    "Go": "goroutine 1 [running]:\nrouter.dispatch()\n\t/srv/router/middleware.go:8 +0x1d\n",
    "Ruby": "\tfrom /srv/router/middleware.rb:3:in `dispatch'\n",
    "PHP": "Stack trace:\n#0 /srv/router/Middleware.php(12): dispatch()\n",
}


@pytest.mark.parametrize("frames", FRAMES.values(), ids=FRAMES)
def test_a_traceback_finds_the_page_about_its_cause_and_not_about_its_frames(docs, frames):
    docs.write("router.md", page("Router", "Middleware dispatch", "Traceback and stack trace"))
    docs.add(cause="`the cone 'NAME' has not been fired yet` means that the kiln is cold.")
    assert message_of(f"{frames}{MESSAGE}") == message_of(f"{MESSAGE}\n{frames}") == MESSAGE
    [hit] = docs.search(f"{frames}{MESSAGE}", k=1)
    assert (hit.record["path"], hit.relevant) == ("cause.md", True)
