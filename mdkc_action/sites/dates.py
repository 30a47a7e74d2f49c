"""Dates in front matter, which decide when a page is published and often where."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from mdkc_action.errors import DocumentError

_DATE = re.compile(
    r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[Tt ]+(\d\d?):(\d\d)(?::(\d\d))?(?:\.\d+)? *(?:(Z|UTC)|([-+]\d\d?):?(\d\d)?)?)?"
)
_IN_WORDS = ("%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%a, %d %b %Y %H:%M:%S", "%a %b %d %H:%M:%S %Y")


def read_date(written: str | None, zone: str | None = None) -> datetime | None:
    """Give the moment that a text names, or None if it names none. Without an offset it is in the site's time zone."""
    if not written:
        return None
    found = _DATE.match(written.strip())
    try:
        if not found:
            return _in_words(re.sub(r" (?:[A-Z]{3}|[-+]\d{4})\Z", "", written.strip()), zone)
        year, month, day, hour, minute, second = (int(number or 0) for number in found.groups()[:6])
        if found[8]:
            offset = timedelta(hours=int(found[8]), minutes=int(found[8][0] + (found[9] or "0")))
            return datetime(year, month, day, hour, minute, second, tzinfo=timezone(offset))
        return datetime(year, month, day, hour, minute, second, tzinfo=UTC if found[7] else _zone(zone))
    except ValueError:
        return None


def read_deciding_date(written: str | None, zone: str | None = None) -> datetime:
    """Read a date that says when a page is published. One that cannot be read is a fault of the page."""
    if not (moment := read_date(written, zone)):
        raise DocumentError(
            f"its date {(written or '')[:40]!r} cannot be read, and may hide it. Write it as 2030-01-31"
        )
    return moment


def _in_words(written: str, zone: str | None) -> datetime | None:
    for layout in _IN_WORDS:
        try:
            return datetime.strptime(written, layout).replace(tzinfo=_zone(zone))
        except ValueError:
            continue
    return None


def _zone(name: str | None) -> tzinfo:
    if not name:
        return UTC
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return UTC


def in_zone(moment: datetime, zone: str | None) -> datetime:
    """Give a moment as the site's clock shows it."""
    try:
        return moment.astimezone(_zone(zone))
    except OverflowError:
        return moment
