# Save this as .gitlab-ci.yml. It builds a Sphinx site, indexes it, adds llms.txt, and deploys it to GitLab Pages.
# Each build takes the paid replies from the site that the last one published.
#
# To enrich chunks, add MDKC_MODEL and MDKC_API_KEY to the project's CI/CD variables, and mask the key.
# The site must be public. If GitLab answers with its sign-in page because there is no site yet, run the first
# pipeline with the variable FIRST_BUILD set to true.
pages:
  image: python:3.13
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  resource_group: pages
  before_script:
    - python -m pip install --requirement docs/requirements.txt
    - python -m pip install "mdkc-index[built] @ git+https://github.com/OWNER/mdkc-index@v3"
  script:
    - sphinx-build -b html -d .doctrees docs public
    - export MDKC_SITE_URL="$CI_PAGES_URL"
    - if [ "$FIRST_BUILD" != true ]; then earlier="$CI_PAGES_URL"; fi
    # Exit code 3 means that some chunks were not enriched. The site is deployed all the same.
    - mdkc-index --built public --max-seconds 1800 --replies-from "$earlier" || test $? -eq 3
    - mdkc-index publish public
  artifacts:
    paths:
      - public
