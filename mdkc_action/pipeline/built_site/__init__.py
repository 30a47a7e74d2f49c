"""A built site as the origin of a run's documents. The package `built` reads one page, and this one places it.

`opening.py` takes the steps in order: list the folder, describe the source files, match them with the pages, and find
the site's address and versions. `pages.py` then gives each page to the pipeline.
"""
