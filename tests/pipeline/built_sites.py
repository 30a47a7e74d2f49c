"""Small built sites for tests."""

from tests.repository import FILLER

HOST = "https://kiln.example/"


def html(title, *sections, head="", language="en", more=""):
    """A page with one chunk for each section. Its words are those of `tests.repository.page`."""
    body = "".join(
        f'<h2 id="{name.lower()}">{name}</h2><p>All about {name} in {title}. {FILLER}</p>' for name in sections
    )
    return (
        f'<!doctype html><html lang="{language}"><head><title>{title}</title>{head}</head><body>'
        f'<nav><a href="/">Menu</a></nav><main><h1>{title}</h1>{body}{more}</main></body></html>'
    )


def build(repo, *paths, **options):
    """Write pages that git does not track. Each is named after its path."""
    for path in paths:
        repo.write(
            f"site/{path}", html(path.removesuffix("/index.html").removesuffix(".html"), "Clay", **options), add=False
        )


def paths(repo):
    return sorted({record["path"] for record in repo.records()})


def field(repo, name):
    return {record["path"]: record[name] for record in repo.records()}
