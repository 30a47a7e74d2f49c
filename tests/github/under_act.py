"""Run a test with action.yml under act as well as with the Python entry."""

import pytest

ACT, ACT_ON_REQUEST = (pytest.param(runner, marks=pytest.mark.action_tools) for runner in ("act", "act-slow"))
also_under_act = pytest.mark.parametrize("hub", ["python", ACT], indirect=True)
also_under_act_on_request = pytest.mark.parametrize("hub", ["python", ACT_ON_REQUEST], indirect=True)
