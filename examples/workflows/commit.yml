name: Docs index

on:
  push:
    branches: ["main"]
  workflow_dispatch:

permissions: {}

concurrency:
  group: docs-index-${{ github.ref }}

jobs:
  index:
    runs-on: ubuntu-latest
    permissions:
      contents: write # push the index
      actions: read # pick up replies that an earlier run paid for
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: OWNER/mdkc-index@v3
        with:
          mode: commit
          # If this branch is protected, keep the index on a branch of its own:
          # branch: docs-index
          # To enrich chunks, name a model and add the secret:
          # model: gpt-6-luna
          # api-key: ${{ secrets.MDKC_API_KEY }}
