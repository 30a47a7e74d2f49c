"""Text that is left out of a page because it may be secret, or it cannot be told whether readers see it."""

import re
from typing import NamedTuple

_MAX_CONSTRUCT = 200
# Sites give such names to blocks that are for authors, for staff or for readers who have signed in.
_RESTRICTED = (
    r"(?:fb|only|for|is|when)?(?:comments?|todo|fixme|drafts?|hidden|hide|internal|private|secret|confidential"
    r"|unpublished|unreleased|embargo(?:ed)?|protect(?:ed)?|restricted|encrypt(?:ed)?|(?:signed|logged)in"
    r"|authenticated|authorized|gated|paywall)(?:only|notes?|content|block|section|docs?)?"
    r"|(?:auth|staff|admins?|members?|employees?|dev|development|preview|staging)only|only(?:staff|admins?|members?)"
    r"|auth(?:gate|guard|required)|requires?(?:auth|login|role)|has(?:role|permission)|feature(?:flag|gate|toggle)"
    r"|if|unless|conditional(?:content|text|block)?|showif|hugoencryptor"
)
# A site passes a property or an argument of such a name to a widget, and never prints it.
_CREDENTIAL = (
    r"(?i:[-\w]{0,40}?(?:token|secret|passw(?:or)?d|passphrase|credential|bearer|jwt|cookie|signature|auth(?!or(?!iz)))"
    r"[-\w]{0,40}+|[-\w]{0,40}(?:(?<!data)(?<!sort)key|dsn|pwd|webhook))"
)
_VALUE = r""""[^"]*+"|'[^']*+'|`[^`]*+`|[^\s"'`,()%>{}]++"""
_CREDENTIAL_ARGUMENT = rf"[\s,]{{0,20}}+(?<![-\w]){_CREDENTIAL}\s*+[=:]\s*+(?:{_VALUE})"


class Withheld(NamedTuple):
    construct: str
    """What the text stands under, as it is written, such as `{% if site.beta %}`. It never holds the text itself."""
    variables: tuple[str, ...] = ()
    """The names whose values would settle it, as the `variables` setting takes them. Empty if none would."""


def withheld_under(construct: str, variables: tuple[str, ...] = ()) -> Withheld:
    return Withheld(without_credentials(" ".join(construct[: 10 * _MAX_CONSTRUCT].split()))[:_MAX_CONSTRUCT], variables)


def is_restricted(name: str) -> bool:
    """Say whether the name of a component, a shortcode or a tag says that not every reader sees its content."""
    return bool(re.fullmatch(_RESTRICTED, name.lower().replace("-", "").replace("_", "")))


def without_texts(expression: str) -> str:
    """Give an expression less its texts, markup and comments, so that it can be named."""
    return re.sub(r"""(?s)(["'`]).*?(?:\1|\Z)|<[A-Za-z>].*|/[/*].*""", "…", expression)


def may_mark_text(text: str) -> bool:
    """Say quickly whether a file may mark a passage against assistants, or against search."""
    return bool(re.search(r"(?i)<llm-?exclude|<Visibility|data-search-exclude|data-pagefind-ignore", text))


def is_credential(name: str) -> bool:
    return bool(re.fullmatch(_CREDENTIAL, name))


def without_credentials(syntax: str) -> str:
    """Take such arguments out of template syntax that stays in the text."""
    return re.sub(_CREDENTIAL_ARGUMENT, "", syntax) if "=" in syntax or ":" in syntax else syntax
