"""What readers see is in the index, and what they may not see is not."""

import pytest

from tests.leaks.configurations import REPOSITORIES, page
from tests.leaks.marks import index_and_compare
from tests.leaks.passages import SITES, files_of


@pytest.mark.parametrize("site", SITES)
def test_a_passage_in_doubt_stays_out(repo, site):
    assert index_and_compare(repo, files_of(site)) == []


@pytest.mark.parametrize("name", REPOSITORIES)
def test_a_page_in_doubt_stays_out(repo, name):
    assert index_and_compare(repo, REPOSITORIES[name]) == []


@pytest.mark.parametrize("line", ["hidden: true", "password: a", "audience: staff", "publishDate: 2099-01-01"])
def test_broken_front_matter_that_may_hide_its_page_does(repo, line):
    files = {
        "mdkc.toml": "skip_when = {audience = 'staff'}",
        "a.md": page("title: [", "Shown"),
        "b.md": page(f"title: [\n{line}"),
    }
    assert index_and_compare(repo, files, code=3) == []
