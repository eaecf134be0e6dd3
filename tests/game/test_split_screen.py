"""Three and four players."""

from racer.catalog.catalog import Catalog
from racer.game.preferences.bindings import Bindings
from racer.replay.replay_file import read_replay

from support.builders import cli_json, refused, write_level
from support.game_harness import GameHarness

THROTTLES = ("W", "UP", "KP_8", "HOME")


def test_four_players_choose_cars_drive_with_their_own_keys_and_are_remembered(home):
    write_level(home)
    game = GameHarness(Catalog())
    game.app.change_settings(last={"level": "sprint", "opponents": 11})
    game.choose("Split screen", "Players", "Players")
    assert game.screen.config.opponents == 8
    game.choose("Rivals")
    game.go_to("Player 4")
    game.tap("RIGHT")
    game.choose("Start")
    run = game.screen.run
    assert [car.entry.name for car in run.players] == [f"Player {number}" for number in "1234"]
    assert len({entrant.look.color for entrant in run.live.entrants}) == 4
    assert run.players[3].entry.spec.id == GameHarness().app.settings.last.fourth_car != "wrc"
    game.wait(3.1)
    for key in THROTTLES:
        game.hold(0.05, key)
        assert [hud.readings.frame["throttle"] > 0 for hud in run.huds] == [k == key for k in THROTTLES]
        game.wait(0.2)
    game.app.draw()
    assert {(view.camera.width, view.camera.height) for view in run.split_screen.views} == {(640, 360)}


def test_keys_saved_for_two_players_leave_the_others_theirs_unless_taken():
    table = Bindings({"accelerate": ["i", "kp_5"]}, {}).table
    assert (table["accelerate"][:4], table["brake"][:4]) == (
        ["i", "kp_5", "kp_8", "home"],
        ["s", "down", "", "end"],
    )


def test_player_4_can_be_rebound_and_does_not_drive_a_lone_car():
    game = GameHarness()
    game.choose("Settings", "Controls")
    game.tap("RIGHT", "RIGHT", "RIGHT", "RETURN", "KP_2")
    assert GameHarness().app.settings.keys == {"accelerate": ["w", "up", "kp_8", "kp_2"]}
    game.start("Free drive", "proving_ground")
    assert game.hold(0.1, "KP_2")[-1]["throttle"] == 0


def test_a_replay_of_three_reruns_the_third(home):
    write_level(home)
    race, file = ("race", "--headless", "--level", "sprint", "--opponents", 0), home / "three.replay"
    rows = cli_json(*race, "--second-car", "wrc", "--third-car", "classic", "--record", file)["results"]
    assert {row["name"]: row["car"] for row in rows}["Player 3"] == "classic"
    assert len(read_replay(file).channel_logs) == 3
    assert cli_json("rerun", file, "--headless", "--player", 3, "--to", 0.5)["diverges"] is None
    assert "needs --second-car" in refused(*race, "--third-car", "wrc")
