"""A page's way from its source to the blocks that readers see."""
