"""Quick commands skip the shipped plugins that they do not need, and give the same answers."""

import pytest

from racer.catalog.catalog import Catalog
from racer.cli.plugin_loading import using_catalog_for
from racer.files.errors import InputError

from support.builders import catalog


def test_no_shipped_plugin_has_a_level():
    assert Catalog(skip_shipped_plugins=True).levels == catalog().levels


def test_each_shipped_part_is_found_by_loading_only_its_own_plugin():
    for part in {spec.source: spec for spec in catalog().parts.values()}.values():
        with using_catalog_for(part.id.upper(), ()) as small:
            assert small.part(part.id).params == part.params
            assert list(small.plugins) == [part.source.parent]


def test_a_misspelt_part_is_still_corrected():
    with using_catalog_for("wrc_activ", ()) as found, pytest.raises(InputError, match="'wrc_active'"):
        found.part("wrc_activ")


def test_a_shipped_plugin_is_loaded_for_a_plugin_that_requires_it(tmp_path):
    needed = catalog().plugins[catalog().part("wrc_active").source.parent].name
    (tmp_path / "plugin.toml").write_text(f'format = 1\nname = "mine"\nrequires = ["{needed}"]\n', "utf-8")
    small = Catalog([tmp_path], skip_shipped_plugins=True)
    assert not small.faults and "wrc_active" in small.parts
