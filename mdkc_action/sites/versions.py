"""The order of a site's versions."""

import re


def version_numbers(version: str | None) -> list[int]:
    return [int(number) for number in re.findall("[0-9]{1,9}", version or "")]


def version_order(version: str | None) -> tuple[list[int], str]:
    return version_numbers(version), version or ""
