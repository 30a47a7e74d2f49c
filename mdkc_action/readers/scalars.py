"""The type of a value that YAML writes without quotes, on which the generators' YAML libraries do not all agree."""

import re
from typing import Any

from mdkc_action.readers.unknown import UNREADABLE, date_in_json

_TRUE_OR_FALSE = "true|True|TRUE|false|False|FALSE"
_YES_OR_NO = "yes|Yes|YES|no|No|NO|on|On|ON|off|Off|OFF"
_WHOLE = r"-?(?:0|[1-9][0-9]{0,17})"
_DECIMAL = rf"{_WHOLE}\.[0-9]{{1,17}}"
_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
_AGREED = "|".join([_TRUE_OR_FALSE, _YES_OR_NO, _WHOLE, _DECIMAL, _DATE])
# Such as `1e3`, `1,000` and `yEs`, which PyYAML takes for text and other libraries do not.
_DISPUTED = r"(?i:true|false|yes|no|on|off|null|0o[0-7]++|[-+]?[0-9][0-9,]*+(?:\.[0-9]*+)?(?:e[-+]?[0-9]++)?)"


class Unquoted(str):
    """A scalar as it is written, which some generator reads as a flag, a number or a date."""


def is_disputed(written: str) -> bool:
    return bool(re.fullmatch(_DISPUTED, written)) and not re.fullmatch(_AGREED, written)


def typed(written: str, yes_is_true: bool) -> Any:
    """Give the value for a template. `yes_is_true` holds in YAML 1.1, which Ruby and Python read."""
    if re.fullmatch(_TRUE_OR_FALSE, written):
        return written.lower() == "true"
    if re.fullmatch(_YES_OR_NO, written):
        return written.lower() in ("yes", "on") if yes_is_true else str(written)
    if re.fullmatch(_WHOLE, written):
        return int(written)
    if re.fullmatch(_DECIMAL, written):
        return float(written)
    return date_in_json(str(written)) if re.fullmatch(_DATE, written) else UNREADABLE
