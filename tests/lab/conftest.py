import pytest


@pytest.fixture
def brief(monkeypatch):
    """Cuts the steady parts of each manoeuvre short, for a test that needs many runs and no exact figure."""
    monkeypatch.setattr("racer.lab.manoeuvres.rig.SETTLE_S", 0.25)
    for name, seconds in {
        "STEADY_S": 1.1,
        "SKIDPAD_S": 3.0,
        "WAIT_STEP_S": 2.0,
        "WAIT_WITHIN_S": 1.0,
    }.items():
        monkeypatch.setattr(f"racer.lab.manoeuvres.cornering.{name}", seconds)
