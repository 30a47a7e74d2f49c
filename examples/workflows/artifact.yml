# Upload the index as one JSONL file. Nothing is written to the repository.
name: Docs index

on:
  push:
    branches: [main]
  schedule:
    - cron: "17 4 1 * *" # upload it again each month, at no cost, so that it does not expire while the docs are quiet

permissions: {}

concurrency:
  group: docs-index-${{ github.ref }}

jobs:
  index:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: read # reuse the last run's artifact
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: OWNER/mdkc-index@v3
        with:
          model: gpt-6-luna
          api-key: ${{ secrets.MDKC_API_KEY }}
