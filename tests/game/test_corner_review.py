"""The results name the corners in which the player lost most time, and say why."""

from dataclasses import replace
from functools import cache

import pytest

from racer.api import Controls
from racer.career.par_laps import ParLaps
from racer.game.playback.comparison_screen import ComparisonScreen
from racer.race.ai.driver import AiDriver
from racer.race.competitor import Entry
from racer.race.driver_interface import Driver
from racer.race.rules import Rules
from racer.replay.lap_file import complete_laps
from racer.replay.time_lost import worst_corners
from racer.session.race_session import RaceSession
from racer.track.corner_sections import corner_sections

from support.builders import build, shipped_level
from support.game_harness import GameHarness
from support.keyboard_driver import BEGINNER, KeyboardDriver, follow_the_road

pytestmark = pytest.mark.long
CORNER = 2


class FaultyDriver(Driver):
    """The autopilot, with `fault(controls, competitor, section)` in charge of one section of Millpond."""

    def __init__(self, fault):
        self.autopilot = AiDriver()
        self.fault = fault
        self.section = corner_sections(shipped_level("millpond"))[CORNER]

    def drive(self, competitor, race):
        controls = self.autopilot.drive(competitor, race)
        if self.section.from_m < competitor.distance < self.section.to_m:
            return self.fault(controls, competitor, self.section) or controls
        return controls


@cache
def par(name):
    level = shipped_level(name)
    return ParLaps(level, build(surface=level.main_surface), 1).laps()[0]


def losses(*drivers, name="millpond"):
    """The worst corners of one lap by the last driver."""
    level = shipped_level(name)
    spec = build(surface=level.main_surface)
    entries = [Entry("Car", spec, player=driver is drivers[-1]) for driver in drivers]
    session = RaceSession.of(level, entries, drivers, Rules(1, 0), 0, {})
    recorder = session.record()
    session.run_to_end()
    for _ in range(12):
        session.step()
    return worst_corners(complete_laps(recorder.replay()), lambda lap: par(name))


def brakes_late(controls, car, section):
    return replace(controls, throttle=1.0, brake=0.0) if car.distance < section.entry_m - 8 else None


def crawls(controls, car, section):
    if car.distance < section.exit_m and car.vehicle.speed > 8:
        return Controls(brake=0.6, steer=controls.steer)
    return None


def coasts_out(controls, car, section):
    is_leaving = car.distance > (section.entry_m + section.exit_m) / 2
    return replace(controls, throttle=0.0) if is_leaving and car.vehicle.speed > 9 else None


def steers_at_the_wall(controls, car, section):
    return None if car.wall_hits else Controls(throttle=0.4, steer=0.35)


def takes_to_the_verge(controls, car, section):
    if car.distance < section.from_m + 22 and car.progress.outside < -1:
        return Controls(brake=0.3, steer=0.4)
    return None


def spins(controls, car, section):
    if car.distance > section.entry_m and car.vehicle.speed > 9 and car.distance < section.entry_m + 20:
        return Controls(handbrake=1.0, steer=1.0 if "left" in section.words.lower() else -1.0)
    return None


def asks_for_a_rescue(controls, car, section):
    return None if car.rescues else Controls(rescue=True)


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (brakes_late, "too fast"),
        (crawls, "too slow going in"),
        (coasts_out, "too slow coming out"),
        (steers_at_the_wall, "hit a wall"),
        (takes_to_the_verge, "off the road"),
        (spins, "spun"),
        (asks_for_a_rescue, "rescued"),
    ],
)
def test_a_fault_is_named_at_its_corner(fault, reason):
    found = losses(FaultyDriver(fault))
    worst = next(loss for loss in found if loss.corner == CORNER)
    assert worst.reason.startswith(reason) and worst.seconds > 0.15


def test_the_autopilot_loses_nothing_to_itself():
    assert losses(AiDriver()) == []


def test_a_joker_is_not_a_loss():
    assert all(loss.seconds < 0.7 for loss in losses(AiDriver(), name="dockside"))


class Follower(Driver):
    """Drives no faster than the car ahead once it is close."""

    def __init__(self):
        self.autopilot = AiDriver()

    def drive(self, competitor, race):
        controls = self.autopilot.drive(competitor, race)
        is_close = race.competitors[0].distance - competitor.distance < 8 and race.time > 3
        return (
            Controls(brake=0.5, steer=controls.steer)
            if is_close and not race.competitors[0].laps
            else controls
        )


def test_time_lost_in_traffic_is_not_called_slow_driving():
    assert "behind a rival" in [loss.reason for loss in losses(AiDriver(0.4), Follower())]


@pytest.mark.parametrize("mode", ["Quick race", "Time trial"])
def test_a_row_of_the_results_opens_the_comparison_at_its_corner(mode):
    game = GameHarness()
    game.start(mode, "millpond", skill="novice")
    driver = KeyboardDriver.taking_over(game, BEGINNER)
    driver.play(follow_the_road(driver), lambda: driver.player.finish_time)
    game.race_to_results()
    menu = game.screen.menu
    assert menu.item.label == "Race again" and menu.chosen == 3
    row = menu.items[1]
    game.choose(row.label)
    assert isinstance(game.screen, ComparisonScreen)
    corner = game.screen.pair.comparison.corners[game.screen.corner]
    assert row.label.startswith(corner.section.name) and row.value.endswith(f"+{corner.delta_s:.2f} s")
    assert game.screen.playing and game.screen.pair.looped == (corner.section.from_m, corner.section.to_m)
    game.app.draw()
