"""The drivetrain panels and the lock map, where a figure could be misread."""

from racer.api import Palette
from racer.game.gfx.panel import Panel
from racer.game.hud.drivetrain import full_panel, small_panel
from racer.game.hud.drivetrain.readings import HudReadings
from racer.game.hud.drivetrain.wording import OVERRUN

from support.game_harness import RaceHarness


def colored_texts(frame):
    """Return each text of both drivetrain panels, with its colour."""
    texts = []
    panel = Panel(*full_panel.SIZE, 1.0)
    panel.text = lambda at, text, color=None, *rest, **more: texts.append((text, color))
    full_panel.draw_drivetrain(panel, HudReadings(frame))
    small_panel.draw_drivetrain(panel, HudReadings(frame), [])
    return texts


def test_the_axles_shares_are_negative_under_engine_braking():
    game = RaceHarness(fits=["center=open"])
    game.hold(2, "UP")
    texts = colored_texts(game.hold(0.7)[-1])
    assert {("F -50", OVERRUN), ("R -50", OVERRUN), ("-50%", OVERRUN)} <= set(texts)


def test_a_viscous_couplings_clamp_is_what_it_moves():
    frame = RaceHarness(fits=["center=viscous"]).hold(1, "UP", "LEFT")[-1]
    moved = round(abs(frame["center.clutch_nm"]))
    limit = round(frame["center.capacity_nm"])
    assert 0 < moved < limit
    wanted = {(f"of {moved} Nm", Palette.LOCK), (f"{moved} Nm", Palette.LOCK), (f"max {limit}", Palette.DIM)}
    assert wanted <= set(colored_texts(frame))


def test_the_lock_map_agrees_with_a_steady_lock_and_explains_one_that_lags():
    game = RaceHarness(fits=["center=on_demand"])
    lock_map = next(each.overlay for each in game.screen.running.overlays.slots if each.title == "Lock map")

    def caption(frame):
        lock_map.subject = None
        lock_map.probe(frame.spares, frame, "center", "steer", "pedal")
        return lock_map.caption(frame, "center", "steer", "pedal")

    game.hold(1, "UP")
    assert caption(game.hold(0.3)[-1]) == "Lock lags the map: still opening"
    assert caption(game.hold(2)[-1]) == "pedal over steer"
