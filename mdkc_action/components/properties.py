"""What a component's properties show: a tab's label, a callout's kind, a card's title, a parameter's type."""

import re
from collections.abc import Iterator
from typing import Any

from mdkc_action.components import names
from mdkc_action.components.elements import Element
from mdkc_action.markdown.links import as_target
from mdkc_action.markdown.source import code_span, fenced
from mdkc_action.markdown.tags import Notation
from mdkc_action.markdown.withheld import is_credential

_DESCRIPTIONS = ("subtitle", "description", "caption", "message")
_COMMANDS = ("code", "command", "cmd", "cli")
_VERSIONS = ("since", "version", "v")
_TARGETS = ("href", "to", "link", "url")
# However much their values look like words, these properties are not shown.
_UNSEEN = re.compile(
    r"class|style|^(?:aria|data-|on|v-|[:@#]|client:)|icon|colou?r|size|src|id$|key$|^(?:alt|allow|rel|slot|meta|"
    r"padding|margin|transform|viewbox|mark|ins|del|highlight|values?|defaultvalue|items|labels|options|components)$"
)
# One word in such a property chooses how a component looks.
_LOOKS = re.compile(
    r"(?:variant|type|kind|align|width|height|theme|mode|layout|position|direction|target|lang(?:uage)?|col(?:umn)?s)\Z"
)
_TYPE_FACTS = ("description", "type", "default", "required", "deprecated")
_ADDRESS = re.compile(r"[/.#]|https?://|mailto:")
_MAX_LABEL = 300


def text_of(element: Element, *keys: str) -> str:
    """Give the first of the properties that holds text, on one line."""
    attributes = element.tag.attributes
    for key in keys:
        if key in attributes and type(attributes[key]) in (str, int, float) and (words := str(attributes[key]).split()):
            return " ".join(words)
    return ""


def is_set(element: Element, key: str) -> bool:
    return element.tag.attributes.get(key) in (True, "true", "")


def link(text: str, target: str) -> str:
    return f"[{text}]({as_target(target)})" if text and target else text


def target_of(element: Element) -> str:
    """A component of the site's own may make any address of a bare name, so only a plain address counts there."""
    target = text_of(element, *_TARGETS)
    return target if element.name in names.LINKS or _ADDRESS.match(target) else ""


def title_of(element: Element) -> str:
    is_named_by_position = element.name in ("details", "expand", "badge", "step")
    return _title(element, "0" if is_named_by_position else "")


def _title(element: Element, last_key: str) -> str:
    """In a shortcode, `text=true` is a switch."""
    titles = (text_of(element, key) for key in (*names.TITLES, last_key) if key in element.tag.attributes)
    return next((title for title in titles if title not in ("", "true", "false")), "")


def picture(element: Element) -> str:
    """Give the Markdown for an image, a video or a frame. It is empty for any other element."""
    source = text_of(element, "src", "url")
    source = "data:" if source.startswith("data:") else source
    if element.name in names.IMAGES:
        alt = text_of(element, "alt").replace("[", "\\[").replace("]", "\\]")
        return f"![{alt}]({as_target(source)})" if source else alt
    if element.name in names.VIDEO_HOSTS and (video := text_of(element, "id", "videoid", "0")):
        return link(text_of(element, "title") or "Video", names.VIDEO_HOSTS[element.name] + video)
    if element.name in names.MEDIA and source:
        return link(text_of(element, "title") or source.partition("?")[0].rstrip("/").rpartition("/")[2], source)
    return ""


def tab_label(element: Element, parent: Element | None, position: int) -> str:
    """Give a tab's label, which its parent may list. It is empty for an element that is no tab."""
    if parent and parent.name.endswith("tabs") and element.name in ("fragment", "template", "div"):
        slots = [key[1:] for key in element.tag.attributes if key.startswith("#")]
        return text_of(element, "slot", "label", "title") or "".join(slots[:1])
    if element.name not in names.TABS:
        return ""
    if own := _title(element, "0"):
        return own[:_MAX_LABEL]
    value, attributes = text_of(element, "value"), parent.tag.attributes if parent else {}
    listed = attributes.get("items") or attributes.get("values") or attributes.get("labels")
    items = listed.split(",", _MAX_LABEL) if isinstance(listed, str) else listed if isinstance(listed, list) else []
    named = [item for item in items[:_MAX_LABEL] if isinstance(item, dict) and value and item.get("value") == value]
    item = named[0] if named else value or (items[position] if position < len(items) else "")
    label = item.get("label") if isinstance(item, dict) else item
    return " ".join(label.split())[:_MAX_LABEL] if isinstance(label, str) else value


def callout_kind(element: Element) -> str | None:
    """Give a callout's kind, which may be empty, or None for an element that is no callout."""
    if element.is_html:
        classes = (
            re.split(r"[-\s_]+", text_of(element, "class", "classname")) if element.name in ("div", "aside") else []
        )
        kinds = [name for name in classes if name in names.CALLOUT_KINDS]
        is_box = not {"note", "tip", "warning", "alert", "admonition", "callout", "notice"}.isdisjoint(classes)
        return kinds[-1].capitalize() if kinds and is_box else None
    if element.name not in names.CALLOUTS:
        return None
    kind = text_of(element, "type", "kind", "variant", "severity", "style", "color", "0")
    if not kind.isalpha() or kind in ("default", "primary", "secondary"):
        kind = element.name if element.name in names.CALLOUT_KINDS else "note" if element.name == "aside" else ""
    return kind.capitalize()


def code_language(element: Element, parent: Element | None) -> str | None:
    """Give what follows the opening fence for a component whose content is code, or None for any other."""
    language = text_of(element, "language", "lang", "codelang")
    if element.name in names.CODE_BLOCKS and not element.is_html and element.tag.notation is Notation.ANGLES:
        title = text_of(element, "title").replace("`", "")
        return f'{language or "text"} title="{title}"' if title else language
    if parent and element.name in names.TABS and element.tag.notation is Notation.SHORTCODE:
        is_text = is_set(element, "text") or is_set(parent, "text") or parent.name != "tabpane"
        return language if "codelang" in element.tag.attributes or not is_text else None
    return None


def heading_line(element: Element) -> str:
    """Give the line that stands above a component's content."""
    if element.name in names.PARAMETERS and (name := text_of(element, "name", "path", "query", "body", "header")):
        default = text_of(element, "default")
        facts = [text_of(element, "type"), *(key for key in ("required", "deprecated") if is_set(element, key))]
        listed = ", ".join(filter(None, [*facts, default and f"default: {default}"]))
        return f"{code_span(name)} ({listed})" if listed else code_span(name)
    title = "" if element.is_html else link(title_of(element), target_of(element))
    kind = callout_kind(element)
    words = f"{kind}: {title}" if kind and title and kind.lower() != title.lower() else title or kind
    return f"**{words}**" if words else ""


def more_blocks(element: Element) -> Iterator[list[str]]:
    """Yield the lines of each further block that a component's properties show."""
    for key, value in element.tag.attributes.items():
        is_said = key in (*names.TITLES, *_TARGETS) or (key.isdigit() and (title_of(element) or callout_kind(element)))
        if is_said or (element.name in names.PARAMETERS and key not in _DESCRIPTIONS):
            continue
        if key in _DESCRIPTIONS or (isinstance(value, str) and key in _VERSIONS):
            text = text_of(element, key)
            yield [f"{element.tag.name}: {text}" if text and key in _VERSIONS else text]
        elif element.name == "typetable" and key == "type" and isinstance(value, dict):
            yield [f"- {name}: {text}" for name, facts in value.items() if (text := _described(facts))]
        elif element.name == "packagemanagertabs" and key == "command" and isinstance(value, dict):
            yield [f"- {name}: {' '.join(text.split())}" for name, text in value.items() if isinstance(text, str)]
        elif _UNSEEN.search(key) or is_credential(key) or key in names.CONDITIONS:
            continue
        elif isinstance(value, str) and (key in _COMMANDS or "\n" in value.strip()):
            yield fenced(value.strip("\n").split("\n"), "")
        elif isinstance(value, str) and " " in value.strip():
            yield [value.strip()]
        elif isinstance(value, str) and _is_shown_word(element, key, value):
            yield [f"{key}: {value.strip()}"]


def prints_property(component: str, key: str) -> bool:
    """Say whether a component is known to print a property, so that a value from elsewhere may be put in it."""
    name = names.plain_name(component)
    if name == "typetable" or name.endswith("tabs"):
        return key in ("type", "command", "items", "values", "labels")
    if name in names.PARAMETERS:
        return key in ("name", "path", "type", "default", *_DESCRIPTIONS)
    printed = (*names.TITLES, *_DESCRIPTIONS, *_COMMANDS, *_TARGETS, "src", "alt", "language", "lang", "value")
    return (name in names.KNOWN_COMPONENTS or component in names.HTML_ELEMENTS) and key in printed


def _is_shown_word(element: Element, key: str, value: str) -> bool:
    """The components that we know print no property of one word but those named here. A site's own may."""
    is_word = any(map(str.isalpha, value)) and value not in ("true", "false") and not key.isdigit()
    return is_word and element.name not in names.KNOWN_COMPONENTS and not _LOOKS.search(key)


def _described(facts: Any) -> str:
    """Give what a table of types prints of one of them."""
    said = {key: fact for key, fact in facts.items() if key in _TYPE_FACTS} if isinstance(facts, dict) else {}
    texts = {key: str(fact).lower() if isinstance(fact, bool) else fact for key, fact in said.items()}
    return "; ".join(
        f"{key}: {' '.join(str(text).split())}" for key, text in texts.items() if isinstance(text, str | int)
    )
