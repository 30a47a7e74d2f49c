"""What site generators add to Markdown, one module per dialect. `parser.py` lists their rules."""
