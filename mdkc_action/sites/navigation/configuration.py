"""A site's configuration as one value, and what it calls the site."""

from typing import NamedTuple

from mdkc_action.readers.files import Files
from mdkc_action.readers.values import Value
from mdkc_action.sites.model import Site
from mdkc_action.sites.registry import GENERATORS


class Identity(NamedTuple):
    title: str = ""
    description: str = ""


def read_configuration(site: Site, files: Files) -> Value:
    """Give the part of the configuration that holds the site's name and its navigation."""
    path = site.configuration
    return Value() if path is None else GENERATORS[site.generator].name_and_menus(path, site, files)


def identity(config: Value) -> Identity:
    """The main language's own values count where the site as a whole has none."""
    locales = [*config["locales"].entries().values(), *config["languages"].entries().values()]
    places = [config, config["params"], *locales[:1]]
    title = _first_text(places, "site_name", "title", "name", "project")
    return Identity(
        "" if title.lower() in ("docs", "documentation") else title,  # these name no product
        _first_text(places, "site_description", "description", "tagline"),
    )


def _first_text(places: list[Value], *keys: str) -> str:
    return next((text for place in places for key in keys if (text := place[key].text())), "")
