"""What a racer reads and chooses: names of parts, mixed fields, gaps and rivals in a replay."""

import pytest

from racer.career.rally import stage_times
from racer.catalog.catalog import Catalog
from racer.game.gfx.panel import Panel
from racer.game.playback.replay_screen import ReplayScreen
from racer.game.race import results_tables
from racer.game.ui.cards import parts_text
from racer.race.rules import Rules
from racer.replay.replay_file import read_replay
from racer.vehicle.parts.part_titles import title_of_id

from support.builders import build, catalog, cli, shipped_level, write_plugin
from support.game_harness import GameHarness, RaceHarness


def test_car_cards_name_parts_in_words():
    assert parts_text(build()) == "Front and rear: Plate LSD. Centre: Active diff."
    assert not any("_" in parts_text(build(car=car)) for car in catalog().cars)


def test_a_part_with_no_label_or_no_plugin_is_named_from_its_id(home):
    write_plugin(home / "plugins", "my_diff")
    parts = Catalog().parts
    assert "my_diff" in parts
    assert [title_of_id(parts, name) for name in ("my_diff", "long-gone")] == ["My diff", "Long gone"]


@pytest.mark.parametrize("car", ["wrc", "hover"])
def test_a_mixed_field_is_of_the_players_kind_whichever_car_is_chosen(car):
    game = GameHarness()
    game.app.change_settings(last={"level": "millpond", "car": car, "opponents": 11, "mixed": True})
    game.choose("Quick race")
    game.go_to("Car")
    kinds = set()
    for _ in range(3):
        config = game.screen.config
        hovers = build(car=config.car).is_hover
        assert {build(car=rival).is_hover for rival in config.rivals} == {hovers}
        kinds.add(hovers)
        game.tap("left")
    assert kinds == {True, False}


@pytest.mark.usefixtures("texts")
def test_a_stages_gap_is_the_same_in_its_results_and_in_the_rally():
    run = RaceHarness(shipped_level("millpond"), Rules(1), opponents=1).screen.run
    for competitor, time in zip(run.race.standings, (60.004, 61.236), strict=True):
        competitor.finish_time = time
    panel = Panel(results_tables.WIDTH, 200, 1.0)
    panel.clear()
    results_tables.draw_table(panel, run.race, run.live.entrants, with_points=False)
    assert [row.time for row in stage_times(run.race)] == [60.0, 61.24]
    assert "+1.24" in [text for text, _ in panel.texts]


def test_a_replay_keeps_the_order_and_the_map_when_it_follows_a_rival(tmp_path, monkeypatch):
    path = tmp_path / "run.replay"
    cli("race", "--headless", "--level", "millpond", "--opponents", 2, "--at", 3, "--record", path)
    game = GameHarness()
    game.app.open(ReplayScreen(game.app, read_replay(path)))
    game.screen.seek(2.0)
    game.screen.handle_action("before")
    game.wait(0.2)
    drawn = []
    monkeypatch.setattr(Panel, "text", lambda panel, at, text, *style, **named: drawn.append(text))
    monkeypatch.setattr("racer.game.hud.held_text.HeldTextPanel.text", Panel.text)
    game.app.draw()
    assert game.screen.view.hud is None
    assert {entrant.name for entrant in game.screen.playback.entrants} <= set(drawn)
    assert sum(text[0] in "+−" and "." in text for text in drawn) == 2
    order, level_map = game.screen.rival_panels.panels.taken[:2]
    assert order.right < game.screen.race_area.centerx < level_map.left
