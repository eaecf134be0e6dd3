import pytest

from support.editor_harness import LOOP, WRITTEN, EditorHarness


@pytest.fixture
def harness():
    harness = EditorHarness()
    harness.click_at(*LOOP, LOOP[0])
    return harness


@pytest.fixture
def written(tmp_path):
    (tmp_path / "hand.toml").write_text(WRITTEN)
    return tmp_path / "hand.toml"
