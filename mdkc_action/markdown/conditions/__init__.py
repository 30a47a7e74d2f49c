"""Finds the parts of a parsed page that its site does not show to every reader, or may not.

Each rule gives edits, so that what it takes out reaches no heading, link or include.
"""
