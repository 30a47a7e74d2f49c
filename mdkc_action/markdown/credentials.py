"""Properties and arguments that are named like a credential. A site passes them to a widget, and never prints them."""

import re

_NAME = (
    r"(?i:[-\w]{0,40}?(?:token|secret|passw(?:or)?d|passphrase|credential|bearer|jwt|cookie|signature|auth(?!or(?!iz)))"
    r"[-\w]{0,40}+|[-\w]{0,40}(?:(?<!data)(?<!sort)key|dsn|pwd|webhook))"
)
_ARGUMENT = rf"""[\s,]{{0,20}}+(?<![-\w]){_NAME}\s*+[=:]\s*+(?:"[^"]*+"|'[^']*+'|`[^`]*+`|[^\s"'`,()%>{{}}]++)"""


def is_credential(name: str) -> bool:
    return bool(re.fullmatch(_NAME, name))


def without_credentials(syntax: str) -> str:
    """Take such arguments out of template syntax that stays in the text."""
    return re.sub(_ARGUMENT, "", syntax) if "=" in syntax or ":" in syntax else syntax
