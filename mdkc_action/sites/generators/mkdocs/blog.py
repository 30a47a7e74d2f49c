"""Material's blog plugin, which serves a post under its date and its title."""

import re
from typing import TypedDict

from mdkc_action.readers.files import join
from mdkc_action.readers.values import Value
from mdkc_action.sites.dates import read_date
from mdkc_action.sites.generators.mkdocs.anchors import pymdownx_slug
from mdkc_action.sites.model import PageFile

_DATE_LETTERS = {"yyyy": "%Y", "MM": "%m", "dd": "%d"}


class Blog(TypedDict):
    folder: str
    posts: str
    has_embargo: bool
    format: str
    date_format: str


def read_blog(plugin: Value) -> Blog:
    folder = join(plugin["blog_dir"].text() or "blog")
    return {
        "folder": folder,
        "posts": join((plugin["post_dir"].text() or "{blog}/posts").replace("{blog}", folder or ".")),
        "has_embargo": plugin["draft_if_future_date"].may_be(True),
        "format": plugin["post_url_format"].text() or "{date}/{slug}",
        "date_format": plugin["post_url_date_format"].text() or "yyyy/MM/dd",
    }


def post_stem(page: PageFile, blog: Blog) -> str | None:
    date = read_date((page.front["date"]["created"] | page.front["date"]).text())
    heading = re.search(r"^# +(.+)", page.text, re.MULTILINE)
    title = page.front["title"].text() or (heading and heading[1])
    date_parts = re.split(r"([A-Za-z]+)", blog["date_format"])
    if not date or not title or not set(date_parts[1::2]) <= _DATE_LETTERS.keys():
        return None
    fields = {
        "date": "".join(f"{date:{_DATE_LETTERS[part]}}" if part in _DATE_LETTERS else part for part in date_parts),
        "slug": page.front["slug"].text() or pymdownx_slug(title.lower(), "-"),
        "file": page.name,
        "categories": "".join(pymdownx_slug(name.lower(), "-") for name in page.front["categories"].texts()[:1]),
    }
    return join(blog["folder"], re.sub(r"\{(\w+)\}", lambda field: fields.get(field[1], ""), blog["format"]).strip("/"))
