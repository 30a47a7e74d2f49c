"""What one page's templates and links may ask of its site."""

import posixpath
from collections.abc import Callable, Sequence
from functools import cached_property
from hashlib import sha256
from typing import Any
from urllib.parse import quote

import orjson

from mdkc_action.readers.front_matter import FrontMatter
from mdkc_action.readers.template_values import ABSENT, UnresolvedError, find, from_json, known
from mdkc_action.readers.values import as_template_values

Ask = Callable[[str], Any]
"""Answers a question, which is a kind and a subject with a space between them. `questions.py` lists the kinds."""


class Context:
    """Every question is noted with its answer, so that the page is built again just when an answer changes."""

    def __init__(self, path: str, text: str, front: FrontMatter, root: str, ask: Ask, yes_is_true: bool) -> None:
        """`root` is the folder of the site's project."""
        self.path, self.text, self.root = path, text, root
        self.uses: dict[str, str | None] = {}
        self._front, self._ask, self._yes_is_true = front, ask, yes_is_true
        self._answers: dict[str, Any] = {}
        self._values: dict[tuple[str, ...], Any] = {}

    def _answer(self, kind: str, subject: str) -> Any:
        question = f"{kind} {subject}"
        if question not in self._answers:
            answer = self._answers[question] = self._ask(question)
            self.uses[question] = noted_answer(answer)
        return self._answers[question]

    def find(self, kind: str, name: str) -> str | None:
        """Give the address of a file, or the path of the tracked file that a name of some kind means."""
        found: str | None = self._answer(kind, name)
        return found

    def link_to(self, path: str) -> str:
        """Give a relative link to a file, which is made absolute with all the others."""
        return posixpath.relpath(f"/{path}", f"/{posixpath.dirname(self.path)}")

    def value(self, kind: str, keys: Sequence[str]) -> Any:
        """Give a value of the site's, or ABSENT. Raises UnresolvedError if it is set and cannot be read."""
        if (kind, *keys) not in self._values:
            found = self._answer(
                kind, ".".join(quote(key, safe="", errors="replace").replace(".", "%2E") for key in keys)
            )
            variable = ".".join(["data", *keys]) if kind == "data" else ".".join(keys) if kind == "value" else None
            self._values[kind, *keys] = from_json(found[0], variable) if found else ABSENT
        return known(self._values[kind, *keys])

    def variable(self, keys: Sequence[str]) -> Any:
        """Give a value of the `variables` setting, or ABSENT."""
        return self.value("variable", keys)

    def front_matter(self, keys: Sequence[str]) -> Any:
        """Give a value of the page's own front matter, or else the default that its site supplies."""
        if not keys:
            raise UnresolvedError
        found = find(self.own_front_matter, keys)
        return self.value("default", keys) if found is ABSENT else known(found)

    @cached_property
    def own_front_matter(self) -> dict[str, Any]:
        """Every key that the page sets, with the type that its generator gives the value."""
        return dict(from_json(as_template_values(self._front.written, self._yes_is_true)))


def noted_answer(answer: Any) -> str | None:
    """Addresses and paths are noted as they are. A value may be large, or be shown nowhere, so its hash is noted."""
    if isinstance(answer, str | None):
        return answer
    return sha256(orjson.dumps(answer)).hexdigest()[:12]
