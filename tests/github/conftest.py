import pytest

from tests.github.act import ActHub, why_not_act
from tests.github.fake_github import FakeGitHub
from tests.github.hub import Hub
from tests.repository import page


@pytest.fixture
def hub(request, tmp_path, repo):
    """Two documents and three chunks, just pushed. A test that is given "act" runs action.yml itself."""
    runner = getattr(request, "param", "python")
    if runner != "python" and (reason := why_not_act()):
        pytest.skip(reason)
    with FakeGitHub(tmp_path / "github") as github:
        hub = (Hub if runner == "python" else ActHub)(tmp_path, github, repo)
        repo.write("docs/a.md", page("A", "Soil", "Water"))
        repo.write("docs/b.md", page("B", "Seeds"))
        hub.push()
        yield hub


@pytest.fixture
def enrich(model):
    """The inputs that turn enrichment on."""
    return {"model": "fake", "base_url": model.url, "api_key": "a-secret-key"}
