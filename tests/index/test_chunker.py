"""The same input must give the same records for as long as `CHUNKER` stays the same."""

import hashlib
import shutil
from pathlib import Path

from mdkc_action.index.record import CHUNKER

CASES = Path(__file__).parents[1] / "cases"

# When this test fails, raise CHUNKER and add its digest. Never change the digest of a released chunker.
DIGESTS = {3: "04051f96880501e2", 4: "c685caf2bc698ac2"}


def test_the_records_are_those_of_this_chunker(repo, model):
    shutil.copytree(CASES, repo.root / "docs", ignore=shutil.ignore_patterns("EXPECTED.md"))
    repo.commit()
    digest = hashlib.sha256()
    site = {"MDKC_SITE": "mkdocs", "MDKC_SITE_URL": "https://docs.example.com/", "MDKC_CONTEXTUAL": "true"}
    for flags, env in [([], {}), ([*model.flags], site), ([*model.flags, "--merge-keys"], site)]:
        repo.run(*flags, env=env)
        digest.update(repo.run("export").stdout.encode())
    assert digest.hexdigest()[:16] == DIGESTS[CHUNKER]
