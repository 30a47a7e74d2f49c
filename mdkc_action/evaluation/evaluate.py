"""An evaluation: the current index, then a baseline and any other arms, under one retriever."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mdkc_action.errors import MdkcError
from mdkc_action.evaluation.arms import PAID, Documents, Paying, build_arm
from mdkc_action.evaluation.metrics import can_be_found
from mdkc_action.evaluation.trial import Exam, Trial, documents_in, run_trial, scratch_catalog
from mdkc_action.index.snapshot import Snapshot
from mdkc_action.messages import Progress, count
from mdkc_action.search.catalog import Catalog
from mdkc_action.search.searcher import Searcher
from mdkc_action.workspace import Workspace


class Evaluation(NamedTuple):
    workspace: Workspace
    searcher: Searcher
    exam: Exam
    progress: Progress

    def check_questions(self) -> list[str]:
        """Warnings. A page or passage that has gone is a miss like any other; if every page has, paths are at fault."""
        return self.searcher.read(lambda catalog: [*self._missing_pages(catalog), *self._missing_passages(catalog)])

    def _missing_pages(self, catalog: Catalog) -> Iterator[str]:
        documents, questions, answers = catalog.documents(), self.exam.questions, self.exam.answers
        gold = {passage.path for some in answers for answer in some for passage in answer}
        scopes = {question.scope for question in questions if question.scope}
        missing = sorted((gold - documents.keys()) | {scope for scope in scopes if not documents_in(scope, documents)})
        if not gold:
            raise MdkcError("No gold URL or heading is in the index. Run mdkc-index show PAGE to see a page's own.")
        if gold.isdisjoint(documents):
            raise MdkcError(
                f"No gold path, such as {min(gold)}, is in the index. "
                f"Paths start at {self.workspace.root}, as in {next(iter(documents))}."
            )
        if missing:
            yield f"The index lacks {count(len(missing), 'path')} that the questions name, such as {missing[0]}."
        if lost := [question.id for question, some in zip(questions, answers, strict=True) if not all(some)]:
            yield f"The index lacks a gold URL or heading of {count(len(lost), 'question')}, such as {lost[0]}."

    def _missing_passages(self, catalog: Catalog) -> Iterator[str]:
        stale = []
        for question, answers in zip(self.exam.questions, self.exam.answers, strict=True):
            pages = [catalog.document(path) for path in {passage.path for answer in answers for passage in answer}]
            records = [record for page in pages for record in page]
            if all(pages) and all(answers) and not can_be_found(question.question, answers, records):
                stale.append(question.id)
        if stale:
            yield f"Gold text is not in its document for {count(len(stale), 'question')}, such as {stale[0]}."

    def of_index(self) -> Trial:
        return self.searcher.read(lambda catalog: self._run("index", catalog))

    def of_snapshot(self, name: str, snapshot: Snapshot) -> Trial:
        if not (paths := sorted(snapshot.documents())):
            raise MdkcError(f"--baseline: {name} has no index. Name a revision that has one, or an index file.")
        return self.of_documents(name, ((path, snapshot.records(path)) for path in paths))

    def of_arms(self, arms: Sequence[str], paying: Paying | None) -> list[Trial]:
        order = sorted(arms, key=lambda arm: arm not in PAID)  # those that can be refused go first
        trials = {arm: self.of_documents(arm, build_arm(arm, self.workspace, paying)) for arm in order}
        return [trials[arm] for arm in arms]

    def of_documents(self, name: str, documents: Documents) -> Trial:
        with scratch_catalog(documents) as catalog:
            if catalog.is_empty():
                raise MdkcError(f"{name}: no documents in {self.workspace.root}. Run eval where they are, or use -C.")
            return self._run(name, catalog)

    def _run(self, name: str, catalog: Catalog) -> Trial:
        return run_trial(name, catalog, self.searcher, self.exam, self.progress)
