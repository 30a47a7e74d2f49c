# Leave the index and its change feed on the runner, for steps of your own.
name: Docs index

on:
  push:
    branches: [main]

permissions: {}

jobs:
  index:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: read # pick up replies that an earlier run paid for
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: index
        uses: OWNER/mdkc-index@v3
        with:
          mode: write
          model: gpt-6-luna
          api-key: ${{ secrets.MDKC_API_KEY }}
      - name: Use the changes
        if: steps.index.outputs.changed == 'true'
        env:
          INDEX: ${{ steps.index.outputs.index-path }}
          FEED: ${{ steps.index.outputs.feed-path }}
        run: echo "$(wc -l < "$FEED") changes in $INDEX"
