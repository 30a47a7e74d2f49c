"""The normal form of a chunk's text: what is left when layout is ignored."""


def wording(markdown: str) -> str:
    return " ".join(markdown.split())
