"""Docs sites: which files are their pages, and where each is published.

`recognition.py` finds a repository's sites, with the generators that `registry.py` lists. `corrections.py` applies
the settings, and `site_map.py` then places any file. Nothing here touches git or the disk.
"""
