"""Token budgets, counted as the study counts them."""

import toktok


def cut(text: str, budget: int) -> tuple[str, int]:
    """The start of `text` that fits, and how many tokens all of it has."""
    kept, total = toktok.truncate(text, budget, "cl100k_base")
    return kept, total


def fill(texts: list[str], budget: int) -> list[str]:
    """Texts in order until the budget is full; the last is cut there."""
    taken = []
    for text in texts:
        if budget <= 0:
            break
        kept, tokens = cut(text, budget)
        taken.append(kept)
        budget -= tokens
    return taken
