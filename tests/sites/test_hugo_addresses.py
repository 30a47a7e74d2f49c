"""Small Hugo sites are made up at random and built by Hugo. No page that we index may be missing from its address."""

import json
import os
import posixpath
import random
import shutil
import subprocess
from urllib.parse import unquote

import pytest

from mdkc_action.sites.routes import built_files
from tests.sites.placing import HOST, routes

SEEDS = range(int(os.environ.get("MDKC_TEST_HUGO_SITES", "12")))
FOLDERS = ["", "guide/", "guide/Deep End/", "notes/", "v1.2/", "tags/", "tags/clay/"]
NAMES = ["_index", "_index", "index", "pots", "README", "Big Pots", "a.b", "v1.3", "café", "c++ & c#", "a  - b", "50%"]
NAMES += ["_part", "(old)", "2020-03-04-sown", "pots.fr", "pots.de", "_index.fr", ".hidden", "it's", "水", "a..b"]
NAMES += ["Index", "#saved"]
FRONT = [{"slug": "Own Slug"}, {"slug": "s.v2"}, {"url": "/Moved/Here"}, {"url": "there.html"}, {"url": "far away/"}]
FRONT += [{"date": "2020-01-02T23:30:00-05:00"}, {"build": {"render": "never"}}, {"title": "What's New? 1.5"}]
FRONT += [{"headless": True}, {"outputs": ["rss"]}, {"type": "other"}, {"slug": "a/b"}, {"url": "/e1.2"}]
FRONT += [{"title": "C++ & C#"}, {"slug": "c++"}]
OPTIONS = {
    "uglyURLs": [True, {"guide": True}],
    "disablePathToLower": [True],
    "removePathAccents": [True],
    "disableKinds": [["section"], ["home", "taxonomy"], ["page"], ["term"], ["taxonomy", "term"]],
    "languages": [{"en": {"weight": 1}, "fr": {"weight": 2}}],
    "defaultContentLanguageInSubdir": [True],
    "permalinks": [
        {"guide": "/:year/:month/:slug/"},
        {"guide": "/g/:sections[1:]/:title"},
        {"page": {"notes": "/n/:contentbasename/"}, "section": {"notes": "/all/:slug/"}},
        {"/": "/top/:slugorcontentbasename/", "tags": "/t/:slug/"},
    ],
    "versions": [{"v1.0.0": {}, "v2.0.0": {}}],
    "defaultContentVersionInSubdir": [True],
    "defaultContentRoleInSubdir": [True],
    "taxonomies": [{"note": "notes"}],
}


def is_ambiguous(path, others):
    """Hugo keeps either of two index pages in one folder, and its versions differ over an `index.md` at the top."""
    folder, name = posixpath.split(path.lower().partition("/")[2])
    indexes = [other.lower().partition("/")[2] for other in others if "index" in other.lower()]
    return ("index" in name and folder in map(posixpath.dirname, indexes)) or (name == "index.md" and not folder)


def made_up_site(chance):
    config = {"baseURL": HOST} | {key: chance.choice(OPTIONS[key]) for key in OPTIONS if chance.random() < 0.25}
    # Hugo itself would write a redirect over the home page, and a feed over a section that has a `url`.
    config["defaultContentVersionInSubdir"] = "defaultContentVersionInSubdir" in config and "uglyURLs" not in config
    config["outputs"] = {kind: ["html"] for kind in ("home", "section", "taxonomy", "term")}
    files = {"layouts/all.html": "{{ .Content }}"}
    folders = ["content"]
    if "versions" in config:
        folders = ["one", "two"]
        matrices = [{"matrix": {"versions": [version]}} for version in config["versions"]]
        mounts = [
            {"source": one, "target": "content", "sites": sites} for one, sites in zip(folders, matrices, strict=True)
        ]
        config |= {"module": {"mounts": mounts}} | chance.choice([{}, {"defaultContentVersion": "v1.0.0"}])
    elif "languages" in config and chance.random() < 0.5:
        folders = ["en", "fr"]
        config["languages"] = {code: {"contentDir": code, "weight": folders.index(code) + 1} for code in folders}
    for number in range(10):
        front = {"title": f"Page {number}"} | (chance.choice(FRONT) if chance.random() < 0.4 else {})
        front |= {key: front[key].replace("e", f"e{number}", 1) for key in ("slug", "url") if key in front}
        path = f"{chance.choice(folders)}/{chance.choice(FOLDERS)}{chance.choice(NAMES)}.md"
        if not is_ambiguous(path, files):
            files[path] = f"---\n{json.dumps(front)}\n---\nMark{number}.\n"
    return files | {"hugo.json": json.dumps(config)}


@pytest.mark.skipif(not shutil.which("hugo"), reason="hugo is not installed")
@pytest.mark.parametrize("seed", SEEDS)
def test_each_address_is_where_hugo_builds_the_page(seed, tmp_path):
    files = made_up_site(random.Random(seed))
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text, "utf-8")
    subprocess.run(["hugo", "--quiet", "-d", "out"], cwd=tmp_path, check=True)
    built = {file.relative_to(tmp_path / "out").as_posix(): file for file in (tmp_path / "out").rglob("*")}
    texts = {name: file.read_text("utf-8") for name, file in built.items() if file.is_file() and file.suffix != ".xml"}
    found, wrong = routes(files), []
    for path in (path for path in files if path.endswith(".md")):
        places, route = {name for name, text in texts.items() if files[path].split()[-1] in text}, found.get(path)
        # Of two pages with one address, Hugo keeps either.
        if route is not None and list(found.values()).count(route) > 1:
            continue
        if (route is not None and places.isdisjoint(built_files(unquote(route)))) or (places and path not in found):
            wrong.append((path, files[path].split("\n")[1], route, places))
    assert not wrong, files["hugo.json"]
