"""Score one ranking. Text is matched by word 5-grams, so any way of cutting chunks can be compared with any other."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

import toktok

from mdkc_action.evaluation.gold import Answer
from mdkc_action.index.record import Record
from mdkc_action.search.words import break_unspaced

Metric = Literal["rec@512t", "prec@1024t", "hit@1", "hit@3", "hit@5", "hit@10", "mrr"]
METRICS: tuple[Metric, ...] = get_args(Metric)
RANKS = 10  # how far down hit@k and MRR look
WIDEST_BUDGET = 1024

Gram = tuple[str, ...]
_Words = Callable[[str], list[str]]
_GRAM = 5


class _Text(NamedTuple):
    path: str
    grams: set[Gram]
    line: str
    """Its words, each between spaces."""


def score(question: str, answers: list[Answer], results: list[Record], filler: list[Record]) -> dict[Metric, float]:
    """Each from 0 to 1. `filler` may use up a token budget after the results, but is never a hit."""
    words = _words_for(question, answers)
    passages, files = _take_apart([gold for answer in answers for gold in answer], words)
    chunks = (_read(record["path"], record["text"], words) for record in results[:RANKS])
    rank = next((rank for rank, chunk in enumerate(chunks, 1) if _is_relevant(chunk, passages, files)), None)
    return {
        "rec@512t": recall_within(512, question, answers, results + filler),
        "prec@1024t": precision_within(WIDEST_BUDGET, question, answers, results + filler),
        "hit@1": float(rank is not None and rank <= 1),
        "hit@3": float(rank is not None and rank <= 3),
        "hit@5": float(rank is not None and rank <= 5),
        "hit@10": float(rank is not None),
        "mrr": 1 / rank if rank else 0.0,
    }


def recall_within(budget: int, question: str, answers: list[Answer], ranking: list[Record]) -> float:
    """Give the share of the answers that the first `budget` tokens hold."""
    words = _words_for(question, answers)
    return _recall(_within(budget, ranking, words), answers, words)


def precision_within(budget: int, question: str, answers: list[Answer], ranking: list[Record]) -> float:
    """Give the share of the first `budget` tokens that is part of an answer."""
    words = _words_for(question, answers)
    passages, files = _take_apart([gold for answer in answers for gold in answer], words)
    return _precision(_within(budget, ranking, words), passages, files)


def can_be_found(question: str, answers: list[Answer], records: list[Record]) -> bool:
    """Whether these chunks, all taken together, hold every answer."""
    words = _words_for(question, answers)
    return _recall([_read(record["path"], record["text"], words) for record in records], answers, words) == 1


def _within(budget: int, ranking: list[Record], words: _Words) -> list[_Text]:
    texts = fill([record["text"] for record in ranking], budget)
    return [_read(record["path"], text, words) for record, text in zip(ranking, texts, strict=False)]


def _take_apart(answer: Answer, words: _Words) -> tuple[list[_Text], list[str]]:
    """The passages, and the files that are meant whole."""
    passages = [_read(gold.path, gold.text, words) for gold in answer if gold.text]
    return [passage for passage in passages if passage.line.strip()], [gold.path for gold in answer if not gold.text]


def _recall(retrieved: list[_Text], answers: list[Answer], words: _Words) -> float:
    found = 0
    for passages, files in (_take_apart(answer, words) for answer in answers):
        found += any(_holds(retrieved, one) for one in passages) or any(chunk.path in files for chunk in retrieved)
    return found / len(answers)


def _precision(retrieved: list[_Text], passages: list[_Text], files: list[str]) -> float:
    grams = _grams(retrieved)
    gold = _grams(passages + [chunk for chunk in retrieved if chunk.path in files])
    return len(grams & gold) / len(grams) if grams else 0.0


def _is_relevant(chunk: _Text, passages: list[_Text], files: list[str]) -> bool:
    """A chunk smaller than a passage counts if it is mostly that passage."""
    return chunk.path in files or any(
        _holds([chunk], passage) or (bool(chunk.grams) and _holds([passage], chunk)) for passage in passages
    )


def _holds(texts: list[_Text], passage: _Text) -> bool:
    if not passage.grams:
        return any(passage.line in text.line for text in texts)
    return 2 * len(passage.grams & _grams(texts)) >= len(passage.grams)


def _grams(texts: list[_Text]) -> set[Gram]:
    return set().union(*(text.grams for text in texts))


@lru_cache(maxsize=256)  # questions come back to the same chunks
def _read(path: str, text: str, words: _Words) -> _Text:
    found = words(text.lower())
    return _Text(path, set(zip(*(found[start:] for start in range(_GRAM)), strict=False)), f" {' '.join(found)} ")


def _words_for(question: str, answers: list[Answer]) -> _Words:
    """The study's words are ASCII. A passage in another script would have none, and so would always be found."""
    if any(_is_other_script(gold.text or question) for answer in answers for gold in answer):
        return any_words
    return _ascii_words


def _ascii_words(text: str) -> list[str]:
    return re.findall("[a-z0-9]+", text)


def any_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", break_unspaced(text))


def _is_other_script(text: str) -> bool:
    letters = [character.isascii() for character in text if character.isalnum()]
    return 3 * letters.count(False) > len(letters)


def cut(text: str, budget: int) -> tuple[str, int]:
    """The start of `text` that fits, and how many tokens all of it has."""
    kept, total = toktok.truncate(text, budget, "cl100k_base")
    return kept, total


def fill(texts: list[str], budget: int) -> list[str]:
    """Texts in order until the budget is full; the last is cut there."""
    taken = []
    for text in texts:
        if budget <= 0:
            break
        kept, tokens = cut(text, budget)
        taken.append(kept)
        budget -= tokens
    return taken
