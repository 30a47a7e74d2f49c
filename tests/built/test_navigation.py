"""Menus of the shapes that themes use, on invented sites."""

import random

import pytest

from mdkc_action.built.navigation import in_menu_order, site_name

BASE = "https://example.com/garden/"


def link(name, label=None):
    return f'<a href="/garden/{name}">{label or name}</a>'


def items(*entries):
    return "<ul>" + "".join(f"<li>{entry}</li>" for entry in entries) + "</ul>"


def arranged(files, pages=None):
    """Give each page as "groups/name"."""
    order = in_menu_order(pages or files, BASE, lambda path: files[path].encode() if path in files else None)
    return [" > ".join([*groups, page.removesuffix(".html")]) for page, groups in order.items()]


def site(menu, *names):
    return dict.fromkeys([f"{name}.html" for name in ("index", *names)], menu)


Z, Y, B, A = map(link, "zyba")


@pytest.mark.parametrize(
    "menu",
    [
        f"<nav><p>Grow</p>{items(Z, Y)}<p>Pick</p>{items(B, A)}</nav>",
        f"<aside>{items('<label>Grow</label>' + items(Z, Y), '<label>Pick</label>' + items(B, A))}</aside>",
        f"<nav><details><summary>Grow</summary>{Z}{Y}</details><details><summary>Pick</summary>{B}{A}</details></nav>",
        f'<nav><ol><li class="part-title">Grow<li>{Z}<li>Draft<li>{Y}<li class="part-title">Pick<li>{B}<li>{A}</nav>',
        f'<div class="navbar"><div><a href="#">Grow</a>{items(Z, Y)}</div><div><a>Pick</a>{items(B, A)}</div></div>',
        f"<nav><h2>Grow</h2><div><div>{Z}</div><div>{Y}</div></div><h2>Pick</h2><div>{B}{A}</div></nav>",
        f"<nav>{link('', 'Logo')}<b>Contents</b><div><p>Grow</p>{items(Z, Y)}<p>Pick</p>{items(B, A)}</div></nav>",
        f'<nav class="breadcrumbs">{A}{B}{Y}{Z}{A}</nav><nav><p>Grow</p>{items(Z, link("a#soil"), Y)}'
        f'<a href="https://example.org/">Elsewhere</a><a href="http://[">Broken</a><p>Pick</p>{items(B, A)}</nav>',
    ],
)
def test_captions_make_groups_and_links_the_order(menu):
    assert arranged(site(menu, *"abyz")) == ["index", "Grow > z", "Grow > y", "Pick > b", "Pick > a"]


def test_a_link_heads_the_list_under_it_however_it_is_written():
    children = items('<a href="%E6%B0%B4/">Water</a>', f'<a href="{BASE}a.html?from=menu">A</a>')
    menu = f"<nav>{items(Z, link('y.html', 'Beds') + children, B)}</nav>"
    expected = ["index", "z", "Beds > y", "Beds > 水/index", "Beds > a", "b"]
    assert arranged(site(menu, "a", "b", "y", "z", "水/index")) == expected


def test_the_top_bar_orders_and_names_the_sidebars_of_its_sections():
    own_language = "<div><button>EN</button>" + items('<a href="">English</a>', link("fr/", "French")) + "</div>"
    bar = f"<nav>{link('use/z', 'Guides')}{link('api/', 'Reference')}{link('about')}{own_language}</nav>"
    sidebars = {
        "use": items(*(link(f"use/{name}") for name in "zyxwv")),
        "api": items(*map(link, ["api/b", "api/a"] * 3)),
    }
    files = {"index.html": bar, "about.html": bar, "api/index.html": f"{bar}<aside>{sidebars['api']}</aside>"}
    for folder, names in {"use": "vwxyz", "api": "ab"}.items():
        files |= {
            f"{folder}/{name}.html": f"{bar}<aside><p>In this section</p>{sidebars[folder]}</aside>" for name in names
        }
    guides = [f"Guides > use/{name}" for name in "zyxwv"]
    assert arranged(files) == [
        "index",
        *guides,
        "Reference > api/index",
        "Reference > api/b",
        "Reference > api/a",
        "about",
    ]


def test_a_sidebar_that_a_script_fills_is_read_from_its_file():
    files = site("<nav></nav>", *"abz") | {"toc.html": items(Z, B, A)}
    assert arranged(files, [name for name in files if name != "toc.html"]) == ["index", "z", "b", "a"]


def test_a_pager_is_no_menu_and_the_contents_in_a_page_stand_in_for_one():
    pager = f'<link rel="prev" href="z.html"><link rel="next" href="a.html"><nav><p>Before</p>{Z}<p>After</p>{A}</nav>'
    lists = {"Grow": items(Z, B), "Pick": items(A)}
    contents = "".join(f'<div class="toctree-wrapper"><p>{name}</p>{own}</div>' for name, own in lists.items())
    files = site(pager, *"abz") | {"index.html": pager + contents}
    assert arranged(files) == ["index", "Grow > z", "Grow > b", "Pick > a"]


def test_pages_in_no_menu_follow_their_folder():
    files = site(f"<nav>{items(link('api/', 'API'), Z)}</nav>", "api/index", "api/sow", "z", "old-news/x", "c")
    assert arranged(files) == ["index", "API > api/index", "API > api/sow", "z", "c", "Old news > old-news/x"]


def test_few_pages_are_read_where_no_menu_lists_them():
    read = []
    pages = [f"api/{number}.html" for number in range(1000)]
    assert len(in_menu_order(pages, BASE, lambda path: read.append(path) or b"<nav>" * 5000)) == 1000
    assert len(read) < 10


@pytest.mark.parametrize("seed", range(40))
def test_sidebars_that_unfold_only_their_own_branch_give_the_whole_tree(seed):
    chance = random.Random(seed)
    names = iter(chance.sample(range(1000), 1000))

    def grow(depth):
        sizes = [2, 3, 4] if depth == 0 else [0, 0, 1, 3] if depth < 3 else [0]
        return {str(next(names)): grow(depth + 1) for _ in range(chance.choice(sizes))}

    def walk(tree, above=()):
        for name, children in tree.items():
            yield name, above
            yield from walk(children, (*above, name))

    def menu(tree, unfolded):
        return items(*(link(name) + (menu(tree[name], unfolded) if name in unfolded else "") for name in tree))

    tree = grow(0)
    files = {f"{name}.html": f"<nav>{menu(tree, (*above, name))}</nav>" for name, above in walk(tree)}
    order = [page.rpartition(" > ")[2] for page in arranged(files)]
    assert order == [name for name, _ in walk(tree)]


@pytest.mark.parametrize(
    ("titles", "name"), [(["Garden", "Pots | Garden", "Soil — Garden"], "Garden"), (["Pots", "Soil", "Water"], "")]
)
def test_the_site_is_named_by_what_its_titles_share(titles, name):
    assert site_name(titles, lambda title: f"<title>{title}</title>".encode()) == name
