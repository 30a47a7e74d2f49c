"""`export`, `show`, `doctor` and `schema`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from mdkc_action.cli.options import Location
from mdkc_action.cli.output import say, say_json
from mdkc_action.errors import MdkcError
from mdkc_action.extras import require


def export_command(
    location: Location,
    output: Annotated[Path | None, typer.Option("-o", "--output", metavar="FILE", help="Default: stdout.")] = None,
) -> None:
    """Print the whole index as one JSONL stream."""
    from mdkc_action.index.reader import export_to_file, export_to_stream

    store = location.open_to_read().store()
    if output and str(output) != "-":
        export_to_file(store, output)
    else:
        export_to_stream(store, sys.stdout.buffer)


def show_command(
    location: Location,
    path: Annotated[str, typer.Argument(help="A document.")],
) -> None:
    """Print a document's chunks, for a person to read."""
    import os
    from difflib import get_close_matches

    from mdkc_action.index.reader import list_documents, read_document

    workspace = location.open_to_read()
    store = workspace.store()
    documents = list_documents(store)
    from_here = Path(os.path.relpath(os.path.realpath(path), workspace.root)).as_posix()
    names = [from_here, Path(path).as_posix()]
    if workspace.built:
        names.append(Path(os.path.relpath(os.path.realpath(path), workspace.built)).as_posix())
    document = next((name for name in names if name in documents), None)
    if document is None:
        from mdkc_action.doctor.examine import why_left_out

        for name in dict.fromkeys(names):
            if reason := why_left_out(workspace, name):
                raise MdkcError(f"{path}: not in the index: {reason}.")
        advice = "".join(f" Did you mean {name}?" for name in get_close_matches(path, documents, n=1))
        if not advice and not workspace.has_own_index:
            advice = f" Name a page by its path there, such as {min(documents, default='index.md')}."
        elif not advice and workspace.has_built_index():
            advice = f" Name a page by its file in the built site, such as {min(documents)}."
        raise MdkcError(f"{path}: not in the index.{advice or ' Add it to git, and run mdkc-index.'}")
    records = read_document(store, document)
    for record in records:
        chunks = record["parts"] or (record,)
        lines = ", ".join(f"{chunk['start_line']}-{chunk['end_line']}" for chunk in chunks)
        say(f"[{record['position_index'] + 1}/{len(records)}] {document}:{lines}  {record['section_title']}".rstrip())
        fields = {
            "url": record["url"],
            "site": ", ".join(filter(None, (record["site"], record["language"], record["version"]))),
            "title": record["title"],
            "summary": record["summary"],
            "keywords": ", ".join(record["keywords"]),
            "entities": ", ".join(f"{entity['name']} ({entity['type']})" for entity in record["entities"]),
            "questions": " | ".join(record["questions"]),
            "need": "" if record["need"] is None else str(record["need"]),
            "key": record["key"],
            "related": ", ".join(record["related_keys"]),
            "context": record["context"],
            "by": record["enriched_by"],
            "error": record["enrichment_error"],
        }
        for name, value in fields.items():
            if value:
                say(f"  {name:<10}{value}")
        for line in record["text"].split("\n"):
            say(f"  | {line}".rstrip())
        say()


def doctor_command(
    location: Location,
    built: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Check addresses, anchors and words against this built site.")
    ] = None,
    fail_under: Annotated[
        float, typer.Option(min=0, max=100, metavar="PERCENT", help="Exit with 1 if fewer of the pages are whole.")
    ] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object, with every list whole.")] = False,
) -> None:
    """Say which sites were found, which files are left out and why, and which links are missing or broken."""
    from mdkc_action.doctor.examine import examine

    if built and fail_under:
        require("built", "Measuring against a built site", "selectolax", "html_to_markdown")
    findings = examine(location.open(read_only=True), built)
    findings.fail_under = fail_under
    if as_json:
        say_json(findings.as_json())
    else:
        for line in findings.lines():
            say(line)
    raise typer.Exit(findings.exit_code)


def schema_command() -> None:
    """Print the record's JSON Schema."""
    from mdkc_action.index.record import record_schema

    say_json(record_schema(), indent=True)
