"""The names under which a section is looked up: its heading, and the flag or API name that the heading declares."""

import re
from collections.abc import Iterator

from mdkc_action.index.record import Record
from mdkc_action.search.words import as_read, plain_words

_LONGEST = 200  # characters
_MOST_WORDS_OF_LABELS = 4  # such as "Methods" and "Returns"
_HEADING_IN_TEXT = re.compile(r"^#{2,6} +(\S.*)", re.M)
_TRAILING_ATTRIBUTES = re.compile(r" \{[#.:][^{}]*\}$")
_NAME = r"[-$@.#<:]{0,2}\w(?:[\w$/\\-]|::|[.:>](?=\w))*+(?:\+\+|#)?"
# A name, then its arguments, type or value: `jest.fn(implementation?)`, `bail [number]`, `--shard=<n>`, `<Image />`.
_DECLARATION = re.compile(rf"(?:(?:static|async|new|class|def|fn|function) )?({_NAME})(?:$|[(\[<=>]| [(\[<{{=/]|: )")
_FLAG = re.compile(r"(?:^|[,|/] ?)(--?\w[\w-]*)")
_OWNER = re.compile(r".*(?:[.#]|::|->)(?=\w)")

NAME_IN_CODE = re.compile(r"[-$@.]\S+|\S*(?:[a-z][A-Z]|\w(?:[._:]|::|->)\w|\+\+|#$)\S*")
TITLE, WHOLE, DECLARED, MEMBER = range(4)
"""How closely a name fits its heading, the closest first. The closest is that of a page's title."""


def section_names(record: Record, previous: Record | None) -> dict[str, int]:
    """The names of the sections that start in this chunk. A short section has been joined to its neighbour."""
    path, before = record["section_path"], previous["section_path"] if previous else []
    headings = [heading for depth, heading in enumerate(path) if path[: depth + 1] != before[: depth + 1]]
    headings += [heading.replace("\\", "") for heading in _HEADING_IN_TEXT.findall(record["text"])]
    # A name belongs to the outermost section that declares it.
    enclosing = {declared_name(tidy_name(heading)) for heading in path[1:-1] if heading not in headings}
    names: dict[str, int] = {}
    for heading in headings:
        for name, fit in _names(tidy_name(heading)):
            if fit != DECLARED or name not in enclosing:
                names[name] = min(fit, names.get(name, fit))
    for title in path[:1] if previous is None else ():
        names |= {name: TITLE for name, fit in _names(tidy_name(title)) if fit != MEMBER}
    return names


def tidy_name(text: str) -> str:
    if len(text) > _LONGEST:
        return ""
    name = " ".join(_TRAILING_ATTRIBUTES.sub("", as_read(text).strip()).replace("`", "").split())
    return name.strip('"“”').rstrip("?:.!").removesuffix("()")


def declared_name(name: str) -> str | None:
    return declaration[1] if (declaration := _DECLARATION.match(name)) else None


def is_reference(records: list[Record]) -> bool:
    """Whether most of a page's sections are named after things in code."""
    headings = {tidy_name(heading) for record in records for heading in record["section_path"][1:][-1:]}
    declared = {heading: name for heading in headings if (name := declared_name(heading))}
    in_code = [name for heading, name in declared.items() if name != heading or NAME_IN_CODE.fullmatch(name)]
    return len(in_code) >= 3 and 2 * len(in_code) > len(headings)


def is_bare_signature(record: Record) -> bool:
    """Whether a chunk is headed by a name in code, and has nothing but its signature or a label such as "Methods:"."""
    name = declared_name(tidy_name("".join(record["section_path"][-1:])))
    has_code, ends_in_label = "code" in record["content_types"], record["text"].rstrip("*_").endswith(":")
    if not name or not (has_code or (ends_in_label and NAME_IN_CODE.fullmatch(name))):
        return False
    from mdkc_action.markdown.block import CODE, HEADING
    from mdkc_action.markdown.parser import parse_blocks
    from mdkc_action.markdown.syntax import Syntax

    text = f"{record['text']}\n"
    blocks = [(block.kind, text[block.start : block.end]) for block in parse_blocks(text, Syntax()).blocks]
    prose = " ".join(lines for kind, lines in blocks if kind not in (CODE, HEADING))
    is_shown = any(_OWNER.sub("", name) in lines for kind, lines in blocks if kind == CODE)
    return (is_shown or not has_code) and len(plain_words(prose).split()) <= _MOST_WORDS_OF_LABELS


def _names(heading: str) -> Iterator[tuple[str, int]]:
    if heading:
        yield heading, WHOLE
    if heading.startswith("-"):
        yield from ((flag, DECLARED) for flag in _FLAG.findall(heading))
    if name := declared_name(heading):
        yield name, DECLARED
        yield _OWNER.sub("", name).lstrip("-$@<:"), MEMBER
