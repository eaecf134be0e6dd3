import tomllib

import pytest

from racer.lab.tunables import tunables_named

from support.builders import build, catalog, cli_json, refused, write_plugin

STOP = ("braking", "--speed=40")


@pytest.mark.slow
def test_tune_varies_only_the_chosen_cells_of_a_table(tmp_path, brief):
    table = "{ x = [0, 1], y = [0, 1], values = [[1, 2], [3, 4]] }"
    more = f"[parts.mine.params.map]\ndefault = {table}\nmin = 0\nmax = 900"
    body = "return DiffCommand(lock=0, capacity_nm=self.params.map(0, 1))"
    plugin = write_plugin(tmp_path, body=body, more=more)
    car = ("--plugins", plugin, "--fit=center=mine", "--set=car.brake_bias=0.4")
    search = ("--vary=center.map[2,1-2]=0:800", "--trials=4", "--jobs=1", "-o", tmp_path / "s.toml")
    report = cli_json("lab", "tune", *STOP, *car, *search)
    found = report["values"]["center.map[2,1]"]
    saved = tomllib.loads((tmp_path / "s.toml").read_text())["parts"]["center"]["params"]["map"]
    assert found > 50 and saved == {"x": [0, 1], "y": [0, 1], "values": [[1, 2], [found, 4]]}


@pytest.mark.parametrize("text", ["throttle", "throttle.demand"])
def test_a_whole_table_is_varied_cell_by_cell(text):
    tunables = tunables_named(catalog(), build(car="prototype"), text)
    assert len(tunables) == 20
    assert (tunables[7].name, tunables[7].current) == ("throttle.demand[2,3]", 0.65)


@pytest.mark.parametrize("cells", ["[0,1]", "[5,1]", "[1,3-2]", "[1]", "["])
def test_cells_outside_the_table_are_refused(cells):
    message = refused("lab", "tune", *STOP, "--car=prototype", f"--vary=throttle.demand{cells}")
    assert "within [1-4,1-5]" in message
