import pytest

from support.editor_harness import LOOP, WRITTEN, Author


@pytest.fixture
def author():
    author = Author()
    author.dab(*LOOP, LOOP[0])
    return author


@pytest.fixture
def written(tmp_path):
    (tmp_path / "hand.toml").write_text(WRITTEN)
    return tmp_path / "hand.toml"
