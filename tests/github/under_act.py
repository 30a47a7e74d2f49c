"""Run a test with action.yml under act as well as with the Python entry."""

import pytest

ACT = pytest.param("act", marks=pytest.mark.action_tools)
ACT_FOR_RELEASE = pytest.param("act", marks=[pytest.mark.action_tools, pytest.mark.release])
also_under_act = pytest.mark.parametrize("hub", ["python", ACT], indirect=True)
also_under_act_for_release = pytest.mark.parametrize("hub", ["python", ACT_FOR_RELEASE], indirect=True)
