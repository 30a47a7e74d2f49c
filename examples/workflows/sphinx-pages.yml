# Build a Sphinx site, index its HTML, add llms.txt and a Markdown copy of each page, and deploy it to GitHub Pages.
# Nothing is committed: each run takes the paid replies from the site that the last one deployed.
# In the repository's settings, under Pages, the source must be GitHub Actions.
name: Docs site

on:
  push:
    branches: [main]

permissions: {}

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: read # pick up replies from a run that paid and did not deploy
    env:
      MDKC_SITE_URL: https://OWNER.github.io/REPOSITORY/
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: "3.13"
      - run: python -m pip install --requirement docs/requirements.txt
      - run: sphinx-build -b html -d .doctrees docs site
      - uses: OWNER/mdkc-index@v3
        with:
          mode: write
          built: site
          publish: site
          replies-from: ${{ env.MDKC_SITE_URL }}
          model: gpt-6-luna # leave these two out to index with no model
          api-key: ${{ secrets.MDKC_API_KEY }}
      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with:
          path: site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write # prove to Pages which workflow is deploying
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
