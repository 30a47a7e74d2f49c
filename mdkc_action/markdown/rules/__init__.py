"""CommonMark and GitHub's tables, in place of mistune's stock rules. `parser.py` lists them."""
