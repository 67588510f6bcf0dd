import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_home(request, tmp_path_factory, monkeypatch):
    """Keep tests off the user's corpora and scoreboard, unless they ask for the real corpora."""
    if request.node.get_closest_marker("corpora"):
        monkeypatch.setenv("LMKIT_PROFILE", "cpu")
    else:
        monkeypatch.setenv("LMKIT_PROFILE", "tiny")
        monkeypatch.setenv("LMKIT_HOME", str(tmp_path_factory.mktemp("home")))
