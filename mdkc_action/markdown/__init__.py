"""Text to blocks: mistune rules, dialects, front matter and anchors. Nothing here knows of git, files or models."""
