"""HTML and components to the Markdown that they show. `rewriting.py` is the place to start reading."""
