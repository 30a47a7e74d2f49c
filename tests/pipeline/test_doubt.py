"""What a run and `doctor` say of the text and the pages that stay out because they are in doubt."""

import json
import re

from tests.repository import FILLER, page


def test_withheld_passages_are_counted_and_doctors_lines_settle_them(repo, tmp_path):
    repo.write("mkdocs.yml", "plugins: [macros]\nextra: {plans: {beta: !ENV BETA}, staff: !ENV STAFF}\n")
    repo.write("docs/a.md", page("A", "One") + "\n{% if plans.beta %}Tulip{% endif %}\n")
    repo.write("docs/b.md", "{% if staff %}Rose{% endif %}\n")
    done = repo.run().stdout
    assert "; 2 passages withheld" in done and "mdkc-index doctor" in done
    repo.commit()
    assert repo.clone(tmp_path / "clone").report()["withheld"] == 2
    found = json.loads(repo.run("doctor", "--json").stdout)["withheld"]
    assert [(one["path"], one["detail"]) for one in found] == [
        ("docs/a.md", "{% if plans.beta %}"),
        ("docs/b.md", "{% if staff %}"),
    ]
    lines = re.findall(r"`(variables\..*?)`", repo.run("doctor").stdout)
    repo.write("mdkc.toml", "\n".join(lines).replace("beta = false", "beta = true"))
    assert repo.report()["withheld"] == 0
    assert "Tulip" in str(repo.records()) and "Rose" not in str(repo.records())


def test_a_run_says_when_doubt_has_emptied_a_site(repo):
    repo.write("book/book.toml", "")
    repo.write("book/src/SUMMARY.md", "- [A](a.md)\n")
    repo.write("book/src/a.md", FILLER)
    repo.write("mkdocs.yml", "")
    repo.write("docs/a.md", FILLER)
    assert not repo.run("hook").stderr
    repo.commit()
    repo.write("mkdocs.yml", "exclude_docs: !ENV HIDDEN\n")
    assert "The site mkdocs has no page in the index" in repo.run("hook").stderr
    done = repo.run()
    assert "The site mkdocs has no page in the index" in done.stderr and "(1 in doubt)" in done.stdout
    repo.commit()
    assert not repo.run("hook").stderr
