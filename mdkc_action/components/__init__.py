"""HTML and components to the Markdown that they show. `showing.py` is the place to start reading."""
