# Deliver the index to an MCP server, as an image. Copy examples/server/Dockerfile to server/Dockerfile.
# The image holds every indexed page, so push it only to a registry that is as private as the docs.
name: Docs server

on:
  push:
    branches: [main]

permissions: {}

concurrency:
  group: docs-server
  cancel-in-progress: false

jobs:
  image:
    runs-on: ubuntu-latest
    environment: docs-server # holds the registry's password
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
          mode: artifact
      - name: Build and push the image
        env:
          INDEX: ${{ steps.index.outputs.index-path }}
          REGISTRY: ${{ vars.REGISTRY }}
          REGISTRY_USER: ${{ vars.REGISTRY_USER }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: |
          cp "$INDEX" server/index.jsonl
          docker build --tag "$REGISTRY/docs-mcp" server
          printenv REGISTRY_PASSWORD | docker login "$REGISTRY" --username "$REGISTRY_USER" --password-stdin
          docker push "$REGISTRY/docs-mcp"
