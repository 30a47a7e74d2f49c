"""Front matter, and configurations in YAML, TOML, JSON, JavaScript and Python, as values. No file is ever run."""
