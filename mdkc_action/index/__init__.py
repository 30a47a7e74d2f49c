"""Records: their shape, and reading, writing and comparing them."""
