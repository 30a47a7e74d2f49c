rules:
  unpinned-uses:
    config:
      policies:
        "OWNER/mdkc-index": ref-pin # the examples show the moving tag
        "*": hash-pin
  secrets-outside-env:
    # Not every GitHub plan has environments in private repositories, and an example has to work on all.
    ignore: [artifact.yml, index-branch.yml, matrix.yml, pull-request.yml, sphinx-pages.yml, write.yml]
