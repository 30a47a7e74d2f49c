name: Release

on:
  push:
    tags: ['v[0-9]+.[0-9]+.[0-9]+']

permissions: {}

concurrency:
  group: release

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: "3.13"
      - name: Build the wheel
        run: python -m pip wheel --no-deps --wheel-dir dist .
      - name: The tag names the wheel's version
        run: test -f "dist/mdkc_index-${GITHUB_REF_NAME#v}-py3-none-any.whl"
      - name: Test with the versions that the Action installs
        env:
          MDKC_TEST_RELEASE: "1"
        run: |
          python -m pip install --require-hashes --requirement requirements.txt
          python -m pip install --editable ".[test]"
          python -m pytest --numprocesses auto
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: wheel
          path: dist/*.whl
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write # make the release and move the major tag
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: wheel
          path: dist
      - name: Make the release
        run: gh release create "$GITHUB_REF_NAME" dist/*.whl --verify-tag --generate-notes
      - name: Move the major tag
        run: |
          major="${GITHUB_REF_NAME%%.*}"
          if gh api "repos/$GH_REPO/git/ref/tags/$major" --silent; then
            gh api --method PATCH "repos/$GH_REPO/git/refs/tags/$major" -f sha="$GITHUB_SHA" -F force=true
          else
            gh api "repos/$GH_REPO/git/refs" -f ref="refs/tags/$major" -f sha="$GITHUB_SHA"
          fi
