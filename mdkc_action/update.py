"""The one pipeline. The index is whole and valid before the first call, and calls only add to the journal."""

from collections.abc import Callable
from dataclasses import replace

from mdkc_action.cache.state import LocalState
from mdkc_action.errors import MdkcError
from mdkc_action.pipeline.build import build_documents
from mdkc_action.pipeline.enrich import enrich_documents
from mdkc_action.pipeline.history import import_replies
from mdkc_action.pipeline.origin import ParsedDocuments
from mdkc_action.pipeline.plan import Options, Plan, make_plan
from mdkc_action.pipeline.report import Enriched, Report
from mdkc_action.pipeline.switching import carry_across
from mdkc_action.pipeline.totals import list_stale, make_report
from mdkc_action.pipeline.write import Written, write_documents
from mdkc_action.repo.selection import refuse_unmatched
from mdkc_action.workspace import Workspace


def update(workspace: Workspace, options: Options) -> Report:
    """Bring the index up to date, and enrich what is pending."""
    if options.re_enrich and not workspace.settings.model:
        raise MdkcError("--re-enrich needs a model. Name one with --model, MDKC_MODEL or mdkc.toml.")
    with LocalState(workspace.state_dir) as state:
        return make_report(*run_steps(workspace, options, state))


def run_steps(
    workspace: Workspace, options: Options, state: LocalState, approve: Callable[[Plan], None] = lambda plan: None
) -> tuple[Written, Enriched]:
    """`approve` sees the plan before anything is written, and may stop the run by raising."""
    parsed = ParsedDocuments()
    with state.lock("index"):
        plan = make_plan(workspace, state, options, parsed)
        _check_only(plan)
        approve(plan)
        carry_across(plan, state)
        import_replies(plan, state.journal, parsed)
        built = build_documents(plan, plan.stale, parsed, state)
        written = write_documents(plan, built, state)

    # The index is unlocked meanwhile, so that a long run never holds up a commit.
    enriched = enrich_documents(plan, written.pending_documents(), parsed, state)

    if enriched.documents:
        with state.lock("index"):
            plan = make_plan(workspace.reopen(), state, replace(options, rebuild=False), parsed)
            built = build_documents(plan, {*plan.stale, *enriched.documents}, parsed, state)
            written = write_documents(plan, built, state).after(written)
    if options.re_enrich and enriched.complete:
        state.journal.finish_redo()
    if enriched.interrupted:
        raise KeyboardInterrupt
    return written, enriched


def check(workspace: Workspace, options: Options, require_enriched: bool = False) -> Report:
    """Report what an update would change. Write nothing, call nothing."""
    return check_steps(workspace, options, require_enriched)[1]


def check_steps(workspace: Workspace, options: Options, require_enriched: bool = False) -> tuple[Plan, Report]:
    with LocalState(workspace.state_dir, read_only=True) as state, state.lock("index"):
        parsed = ParsedDocuments()
        plan = make_plan(workspace, state, replace(options, dry_run=True), parsed)
        _check_only(plan)
        # Only building them tells a new page from a draft or an unreadable one.
        built = build_documents(plan, plan.stale, parsed, state)
        written = write_documents(plan, built, state)
    return plan, replace(make_report(written, Enriched()), stale=list_stale(written, require_enriched), dry_run=False)


def _check_only(plan: Plan) -> None:
    if only := plan.options.only:
        refuse_unmatched(only, [*plan.origin.documents, *plan.indexed])
