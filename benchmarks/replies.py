"""What the MCP server's replies cost in tokens, and how often they name the right section.

python -m benchmarks.replies [--keep FOLDER]
"""

import argparse
import asyncio
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

from benchmarks.question_sets import open_set
from benchmarks.retrieval import row
from mdkc_action import api
from mdkc_action.evaluation.metrics import cut, score
from mdkc_action.evaluation.trial import set_exam
from mdkc_action.mcp_server.links import link_to
from tests.mcp_server.serving import call, over_stdio

SETS = ("slicer", "ord-qa", "aws")


def tokens(text):
    return cut(text, 1)[1]


def right_chunks(docs, questions):
    """Give the chunks that eval would count as a hit, for each question."""

    def read(catalog):
        for question, answers in zip(questions, set_exam(questions, catalog).answers, strict=True):
            pages = map(catalog.document, {passage.path for answer in answers for passage in answer})
            yield [one for page in pages for one in page if score(question.question, answers, [one], [])["mrr"]]

    with api.open_searcher(docs) as searcher:
        return searcher.read(lambda catalog: list(read(catalog)))


def names_section(answer, record):
    title, link = record["section_title"], link_to(record, "", {})
    return any(f"{title}{between}{link}" in answer for between in ("\n", ": "))


async def measure(name, docs, questions, together):
    async with over_stdio(docs) as client:
        answers = [await call(client, "search", query=question.question) for question in questions]
        paths = sorted({record["path"] for record in api.read_index(docs)})[:200]
        outlines = [await call(client, "outline", path=path) for path in paths]
        pages = [await call(client, "read_page", path=path, max_tokens=50_000) for path in paths]
    among_others = [await call(together, "search", query=question.question) for question in questions]
    right = right_chunks(docs, questions)

    def named(answers):
        hits = (any(names_section(answer, one) for one in own) for answer, own in zip(answers, right, strict=True))
        return f"{100 * mean(hits):.1f}%"

    shares = [tokens(outline) / tokens(page) for outline, page in zip(outlines, pages, strict=True)]
    outline = f"{sum(map(tokens, outlines)) / sum(map(tokens, pages)):.1%} in all, median {median(shares):.1%}"
    without_index = [answer.replace(f"{name}:", "") for answer in among_others]
    row(name, f"{mean(map(tokens, answers)):,.0f}", named(answers), named(without_index), outline)


async def run(folder):
    sets = {name: open_set(folder, name) for name in SETS}
    row("Questions", "Tokens a search", "Right section named", "The same, searching all three", "Outline by page")
    async with over_stdio(folder, *(f"{name}={docs}" for name, (docs, _) in sets.items())) as together:
        for name, (docs, questions) in sets.items():
            await measure(name, docs, questions, together)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="work here")
    with TemporaryDirectory() as temporary:
        (folder := (parser.parse_args().keep or Path(temporary)).resolve()).mkdir(exist_ok=True)
        asyncio.run(run(folder))


if __name__ == "__main__":
    main()
