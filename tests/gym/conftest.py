"""Fixtures that make environments on small levels."""

from functools import cache

import gymnasium
import pytest

import racer.gym  # noqa: F401
from racer.catalog.catalog import Catalog

from support.builders import write_level

_catalog = cache(Catalog)


@pytest.fixture(autouse=True)
def _plugins_loaded_once(monkeypatch):
    monkeypatch.setattr("racer.sim.Catalog", lambda folders: _catalog(tuple(folders)))


@pytest.fixture
def make(tmp_path):
    def make(route=None, length=40, **arguments):
        write_level(tmp_path, length=length, **({"route": route} if route else {}))
        return gymnasium.make("Difflock-v0", level=tmp_path / "levels/sprint.toml", **arguments).unwrapped

    return make
