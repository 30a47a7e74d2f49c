# Add the index to each pull request. The run on main catches up with what forks merged.
name: Docs index

on:
  pull_request:
  push:
    branches: [main]

permissions: {}

concurrency:
  group: docs-index-${{ github.ref }}

jobs:
  index:
    runs-on: ubuntu-latest
    permissions:
      contents: write # push the index
      actions: read # pick up replies that an earlier run paid for
      pull-requests: read # and those that a merged pull request paid for
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: OWNER/mdkc-index@v3
        with:
          mode: commit
          model: gpt-6-luna
          api-key: ${{ secrets.MDKC_API_KEY }}
