import json
import random
import re

import pytest

pytest.importorskip("toktok", reason="needs the eval extra")

from mdkc_action.errors import MdkcError
from mdkc_action.evaluation import controls
from mdkc_action.evaluation.findings import Scoreboard
from mdkc_action.evaluation.gold import GoldPassage
from mdkc_action.evaluation.metrics import METRICS, cut, score
from mdkc_action.evaluation.questions import Question, read_questions
from mdkc_action.evaluation.statistics import compare, estimate, holm
from mdkc_action.evaluation.trial import Trial

GOLD = "one two three four five six seven eight nine ten"  # six 5-grams, and a token a word
LINE = '{"id": 1, "question": "Why?", "gold": [{"path": "a.md", "text": "Because."}]}'


def scored(texts, *gold, filler=(), path="a.md"):
    answers = [[GoldPassage("a.md", text)] for text in gold or [GOLD]]
    return score("Why?", answers, *([{"path": path, "text": text} for text in some] for some in (texts, filler)))


def padding(tokens):
    return "cat" + " cat" * (tokens - 1)


@pytest.mark.parametrize(
    ("texts", "recall"),
    [
        (["One, TWO: three four\nfive six *seven*"], 1),  # half of its 5-grams
        (["one two three four five six"], 0),
        (["one two three four five", "six seven eight nine ten"], 0),  # none crosses chunks
        (["one two three four five six", "six seven eight nine ten"], 1),
        ([padding(505), GOLD], 1),  # cut after seven words
        ([padding(506), GOLD], 0),
        ([], 0),
    ],
)
def test_a_passage_is_recalled_when_half_of_it_is_in_the_budget(texts, recall):
    assert scored(texts)["rec@512t"] == recall


def test_recall_is_a_share_of_passages_and_a_short_one_must_be_whole():
    assert scored([GOLD, "the red fox"], GOLD, "Red fox", "red fo", "ten the")["rec@512t"] == 0.5


def test_precision_is_the_share_of_distinct_retrieved_grams():
    assert scored([GOLD, GOLD, "a b c d e f"])["prec@1024t"] == 6 / 8
    assert scored([padding(1024), GOLD])["prec@1024t"] == 0


def test_hits_and_mrr_go_by_the_first_relevant_chunk():
    figures = scored(["no", "", "three four five six seven", GOLD])
    assert [figures[name] for name in ("hit@1", "hit@3", "hit@10", "mrr")] == [0, 1, 1, 1 / 3]
    assert scored(["no"] * 10 + [GOLD])["mrr"] == 0


def test_filler_is_never_a_hit():
    figures = scored([], filler=[GOLD])
    assert (figures["rec@512t"], figures["hit@10"]) == (1, 0)


def test_gold_without_text_is_any_chunk_of_the_file():
    assert set(scored([GOLD], None).values()) == {1}
    assert set(scored([GOLD], None, path="b.md").values()) == {0}


@pytest.mark.parametrize("gold", ["使用环境变量来配置应用。", "Настройте приложение через переменные среды окружения"])
def test_a_passage_in_another_script_is_not_found_everywhere(gold):
    assert scored(["", "他养了一只猫"], gold)["rec@512t"] == 0
    assert scored([f"## 1\n\n{gold}"], gold)["rec@512t"] == 1


def test_intervals_cover_the_truth_about_as_often_as_they_claim():
    chance = random.Random(1)
    samples = ([chance.random() < 0.4 for _ in range(100)] for _ in range(40))
    figures = [estimate(sample, range(100)) for sample in samples]
    assert sum(figure.low <= 40 <= figure.high for figure in figures) >= 35
    assert all(16 < figure.high - figure.low < 22 for figure in figures)


def test_questions_in_one_scope_count_as_one():
    values = [0] * 100 + [1] * 100
    apart, together = estimate(values, range(200)), estimate(values, [number // 20 for number in range(200)])
    assert together.high - together.low > 3 * (apart.high - apart.low)


@pytest.mark.parametrize(
    ("ours", "theirs", "verdict"),
    [
        ([1] * 3, [0] * 3, "too few questions to tell"),
        ([1] * 10, [1] * 10, "too few questions to tell"),
        ([1, 0] * 20, [0, 1] * 20, "too few questions to tell"),
        ([0] * 8, [1] * 8, "worse"),
        ([1] * 110 + [0] * 90, [1] * 100 + [0] * 100, "better"),  # only pairing can show this
        ([1, 0] * 100, [1, 0] * 100, "about the same"),
    ],
)
def test_a_verdict_claims_no_more_than_the_questions_show(ours, theirs, verdict):
    assert compare(ours, theirs, range(len(ours)))[1] == verdict


def test_token_windows_overlap_and_reach_the_end():
    text = " ".join(random.Random(2).choices(["cat", "dog", "fish"], k=600))
    windows = list(controls.token_windows(text))
    assert [cut(window, 1)[1] for window in windows] == [256, 256, 152]
    assert windows[0].split()[-32:] == windows[1].split()[:32]
    assert text.endswith(windows[-1])


def test_packed_paragraphs_ignore_headings():
    assert list(controls.packed_paragraphs("aaaa\n\n# B\n \ncccc\n", 10)) == ["aaaa\n\n# B", "cccc"]


def test_questions_saved_on_windows_read_the_same(tmp_path):
    (file := tmp_path / "q.jsonl").write_text(LINE)
    clean = read_questions(file)
    file.write_bytes(f"\ufeff{LINE}\r\n\r\n".replace("a.md", r".\\a.md").encode())
    assert read_questions(file) == clean


def test_a_line_separator_inside_a_question_does_not_end_its_line(tmp_path):
    (file := tmp_path / "q.jsonl").write_bytes(LINE.replace("Why?", "Why\u2028not?").encode())
    assert read_questions(file)[0].question == "Why\u2028not?"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no questions"),
        (f"{LINE}\n{LINE[:-5]}", "q.jsonl:2: Invalid JSON"),
        (LINE + "\n" + LINE.replace("1", '"1"'), "q.jsonl:2: the id '1' is used twice"),
        (f"[{LINE}]", "q.jsonl:1: Input should be an object"),
        (LINE.replace("Because.", "---"), "gold.0.text: has no words"),
        (LINE.replace('"text"', '"txt"'), "gold.0.txt: "),
        (LINE.replace('"question"', '"query"'), "question: Field required"),
        (json.dumps({"id": 1, "question": "Why?"}), "gold: Field required"),
        (LINE.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_questions_file_names_the_line_and_the_cause(tmp_path, content, message):
    (file := tmp_path / "q.jsonl").write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(MdkcError, match=re.escape(message)):
        read_questions(file)


def test_holms_method_steps_down_and_stops_at_the_first_failure():
    assert holm([0.04, 0.01, 0.02]) == [True, True, True]
    assert holm([0.04, 0.01, 0.03]) == [False, True, False]


def test_a_narrow_win_counts_alone_but_not_as_one_of_several_arms():
    def trial(name, wins):
        return Trial(name, 1, dict.fromkeys(METRICS, [1.0] * wins + [0.0] * (40 - wins)), [], [], [], [], [])

    def verdicts(*arms):
        questions = [Question(id=number, question="Why?", gold="a.md") for number in range(40)]
        board = Scoreboard(questions, "mrr", trial("index", 0), list(arms), None)
        return [comparison["verdict"] for comparison in board.as_json()["comparisons"]]

    assert verdicts(trial("narrow", 6)) == ["better"]
    several = verdicts(trial("narrow", 6), trial("clear", 20), trial("same", 0), trial("same too", 0))
    assert several == ["too few questions to tell", "better", "about the same", "about the same"]
