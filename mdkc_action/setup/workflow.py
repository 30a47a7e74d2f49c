"""The workflow that `mdkc-index init --action` writes."""

import json
import re

from mdkc_action.config.settings import SUGGESTED_MODEL

CHECKOUT = "actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1"

_STARTER = """\
name: Docs index

on:
  push:
    branches: [{branch}]
  workflow_dispatch:

permissions: {{}}

concurrency:
  group: docs-index-${{{{ github.ref }}}}

jobs:
  index:
    runs-on: ubuntu-latest
    permissions:
      contents: write # push the index
      actions: read # pick up replies that an earlier run paid for
    steps:
      - uses: {checkout}
        with:
          persist-credentials: false
      - uses: {uses}
        with:
          mode: commit
          # If this branch is protected, keep the index on a branch of its own:
          # branch: docs-index
          # To enrich chunks, name a model and add the secret:
          # model: {model}
          # api-key: ${{{{ secrets.MDKC_API_KEY }}}}
"""


def starter_workflow(uses: str, default_branch: str) -> str:
    """A workflow that commits the index on each push. `uses` is like OWNER/mdkc-index@v3."""
    pattern = re.sub(r"([+!])", r"\\\1", default_branch)  # the filter's operators that a branch name may hold
    plain = re.fullmatch(r"[\w.][\w./@-]*", uses)
    return _STARTER.format(
        branch=json.dumps(pattern, ensure_ascii=False),
        checkout=CHECKOUT,
        model=SUGGESTED_MODEL,
        uses=uses if plain else json.dumps(uses),
    )
