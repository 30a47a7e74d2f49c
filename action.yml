name: mdkc-index
description: Keep a JSONL retrieval index of a repository's Markdown or built site, re-chunking and re-enriching only what changed.
branding:
  icon: search
  color: green

inputs:
  mode:
    description: What to do with the index. One of artifact, commit, check and write.
    default: artifact
  built:
    description: The folder that the site's build wrote, to index in place of the source.
  from-source:
    description: Go back from an index of the built site to one of the source.
    default: "false"
  allow-mass-delete:
    description: With built, accept a build that has lost over half of the index's pages.
    default: "false"
  model:
    description: The model that enriches chunks. With none here or in mdkc.toml, no model is called.
  base-url:
    description: An OpenAI-compatible endpoint. With none here or in mdkc.toml, OpenAI's.
  api-key:
    description: The endpoint's key, from a secret.
  max-calls:
    description: The most calls in one run; the rest stays pending. By default max_calls in mdkc.toml, or else 2000.
  max-seconds:
    description: The most time for calls in one run; the rest stays pending. By default max_seconds in mdkc.toml, or else 1800. Keep it well under any timeout-minutes.
  replies-from:
    description: Published sites or index files to take paid replies from, one on each line.
  token:
    description: The token that pushes. By default the credentials that checkout left, or else the job's token.
  working-directory:
    description: Where the repository is checked out.
    default: .
  artifact-name:
    description: The index artifact's name, and the start of the names for parts and paid replies.
    default: mdkc-index
  branch:
    description: With mode commit, keep the index on this branch instead of beside the documents.
  commit-message:
    description: The commit's message.
    default: Update the docs index
  commit-author:
    description: The commit's author, as a name and an address in angle brackets.
    default: github-actions[bot] <41898282+github-actions[bot]@users.noreply.github.com>
  shard:
    description: In a matrix, I/N. Build that share of the documents and upload it as a part.
  parts:
    description: After a matrix, the folder that the parts were downloaded to.
  publish:
    description: The folder of a built site. It gets llms.txt, llms-full.txt, a Markdown copy of each page and their index.
  publish-site:
    description: With publish, the name of the site that the folder holds. By default the main one.
  require-enriched:
    description: With mode check, pending chunks count as stale.
    default: "false"
  strict:
    description: Fail when a document is unreadable or the model fails. The index is still delivered.
    default: "false"
  python:
    description: The interpreter, as a command or a path. By default one on PATH that fits, or else one from setup-python.

outputs:
  changed:
    description: Whether a different index was delivered (true or false). With mode check, whether the index is stale.
    value: ${{ steps.index.outputs.changed }}
  index-path:
    description: The index, as a file or a folder on the runner.
    value: ${{ steps.index.outputs.index-path }}
  feed-path:
    description: A JSONL file of upserts, updates and deletes from the previous index to this one.
    value: ${{ steps.index.outputs.feed-path }}
  documents-changed:
    description: How many documents differ from the previous index.
    value: ${{ steps.index.outputs.documents-changed }}
  chunks:
    description: How many chunks the index has.
    value: ${{ steps.index.outputs.chunks }}
  pending:
    description: How many chunks still wait for the model.
    value: ${{ steps.index.outputs.pending }}
  calls:
    description: How many calls this run paid for.
    value: ${{ steps.index.outputs.calls }}
  tokens:
    description: Their input and output tokens.
    value: ${{ steps.index.outputs.tokens }}
  commit-sha:
    description: The commit that was pushed, if any.
    value: ${{ steps.index.outputs.commit-sha }}

# Values reach the scripts only through env, and -I keeps the checkout's own Python files from being imported.
runs:
  using: composite
  steps:
    - name: Look for Python
      id: present
      shell: bash
      env:
        MDKC_INPUT_PYTHON: ${{ inputs.python }}
      run: |
        for python in "${MDKC_INPUT_PYTHON:-python3}" "${MDKC_INPUT_PYTHON:-python}"; do
          if "$python" -I "$GITHUB_ACTION_PATH/mdkc_action/github/install.py" fits 2>/dev/null; then
            printf 'python=%s\n' "$python" >> "$GITHUB_OUTPUT"
            exit
          fi
        done
        if [ -n "$MDKC_INPUT_PYTHON" ]; then
          echo "::error title=mdkc-index::python: should name CPython 3.11 to 3.14, with pip, ssl and sqlite3. Install one first, or leave the input out."
          exit 1
        fi

    - name: Get Python
      id: python
      if: steps.present.outputs.python == ''
      uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install
      id: install
      shell: bash
      env:
        MDKC_PYTHON: ${{ steps.present.outputs.python || steps.python.outputs.python-path }}
        MDKC_FETCHED: ${{ steps.python.outputs.python-path }}
        MDKC_INPUT_BUILT: ${{ inputs.built }}
      # In a container or on a self-hosted runner, setup-python's builds do not find their own libpython.
      run: |
        [ -z "$MDKC_FETCHED" ] || export LD_LIBRARY_PATH="${MDKC_FETCHED%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        exec "$MDKC_PYTHON" -I "$GITHUB_ACTION_PATH/mdkc_action/github/install.py" install

    - name: Index
      id: index
      shell: bash
      env:
        MDKC_PYTHON: ${{ steps.install.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        MDKC_JOB_TOKEN: ${{ github.token }}
        MDKC_INPUT_MODE: ${{ inputs.mode }}
        MDKC_INPUT_BUILT: ${{ inputs.built }}
        MDKC_INPUT_FROM_SOURCE: ${{ inputs.from-source }}
        MDKC_INPUT_ALLOW_MASS_DELETE: ${{ inputs.allow-mass-delete }}
        MDKC_INPUT_MODEL: ${{ inputs.model }}
        MDKC_INPUT_BASE_URL: ${{ inputs.base-url }}
        MDKC_INPUT_API_KEY: ${{ inputs.api-key }}
        MDKC_INPUT_MAX_CALLS: ${{ inputs.max-calls }}
        MDKC_INPUT_MAX_SECONDS: ${{ inputs.max-seconds }}
        MDKC_INPUT_REPLIES_FROM: ${{ inputs.replies-from }}
        MDKC_INPUT_TOKEN: ${{ inputs.token }}
        MDKC_INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        MDKC_INPUT_ARTIFACT_NAME: ${{ inputs.artifact-name }}
        MDKC_INPUT_BRANCH: ${{ inputs.branch }}
        MDKC_INPUT_COMMIT_MESSAGE: ${{ inputs.commit-message }}
        MDKC_INPUT_COMMIT_AUTHOR: ${{ inputs.commit-author }}
        MDKC_INPUT_SHARD: ${{ inputs.shard }}
        MDKC_INPUT_PARTS: ${{ inputs.parts }}
        MDKC_INPUT_PUBLISH: ${{ inputs.publish }}
        MDKC_INPUT_PUBLISH_SITE: ${{ inputs.publish-site }}
        MDKC_INPUT_REQUIRE_ENRICHED: ${{ inputs.require-enriched }}
        MDKC_INPUT_STRICT: ${{ inputs.strict }}
      run: exec "$MDKC_PYTHON" -I -X utf8 -m mdkc_action.github index

    - name: Gather paid replies
      id: gather
      if: always() && steps.index.outputs.ledger != ''
      shell: bash
      env:
        MDKC_PYTHON: ${{ steps.install.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        MDKC_LEDGER: ${{ steps.index.outputs.ledger }}
      run: exec "$MDKC_PYTHON" -I -X utf8 -m mdkc_action.github gather

    - name: Upload paid replies
      if: always() && steps.gather.outputs.upload-name != ''
      uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
      continue-on-error: true # a full artifact store must not fail a run whose index was delivered
      with:
        name: ${{ steps.gather.outputs.upload-name }}
        path: ${{ steps.gather.outputs.upload-path }}
        if-no-files-found: error
        overwrite: true

    - name: Upload the index
      if: always() && steps.index.outputs.upload-name != ''
      uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
      with:
        name: ${{ steps.index.outputs.upload-name }}
        path: ${{ steps.index.outputs.index-path }}
        if-no-files-found: error
        overwrite: true
