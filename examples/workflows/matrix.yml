# A large first build, spread over three machines. Start it from the Actions tab.
name: Docs index, first build

on: workflow_dispatch

permissions: {}

jobs:
  part:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: read # pick up replies that an earlier run paid for
    strategy:
      fail-fast: false
      matrix:
        shard: [1/3, 2/3, 3/3]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: OWNER/mdkc-index@v3
        with:
          mode: commit
          shard: ${{ matrix.shard }}
          max-calls: 10000 # for each shard
          max-seconds: 18000 # a job is stopped after six hours
          model: gpt-6-luna
          api-key: ${{ secrets.MDKC_API_KEY }}

  combine:
    needs: part
    runs-on: ubuntu-latest
    permissions:
      contents: write # push the index
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: mdkc-index-part-*
          path: ${{ runner.temp }}/parts
      - uses: OWNER/mdkc-index@v3
        with:
          mode: commit
          parts: ${{ runner.temp }}/parts
