# Save this as .readthedocs.yaml. It indexes the built site, and adds llms.txt and a Markdown copy of each page.
# Read the Docs keeps nothing between builds, so each takes the paid replies from the site that the last one published.
#
# To enrich chunks, add MDKC_MODEL and MDKC_API_KEY to the project's environment variables, and keep both private.
# Also add MAIN_DOCS_URL, the address of your main version, so that a new version starts from its replies.
version: 2

build:
  os: ubuntu-24.04
  tools:
    python: "3.13"
  jobs:
    post_install:
      - python -m pip install "mdkc-index[built] @ git+https://github.com/OWNER/mdkc-index@v3"
    post_build:
      # Exit code 3 means that some chunks were not enriched. The site is deployed all the same.
      - >-
        MDKC_SITE_URL="$READTHEDOCS_CANONICAL_URL" mdkc-index --built "$READTHEDOCS_OUTPUT/html" --max-seconds 300
        --replies-from "$READTHEDOCS_CANONICAL_URL" --replies-from "$MAIN_DOCS_URL" || test $? -eq 3
      - MDKC_SITE_URL="$READTHEDOCS_CANONICAL_URL" mdkc-index publish "$READTHEDOCS_OUTPUT/html"

sphinx:
  configuration: docs/conf.py

python:
  install:
    - requirements: docs/requirements.txt
