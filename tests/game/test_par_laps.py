"""The autopilot's reference laps keep pace with the player's race."""

from racer.career.par_laps import ParLaps

from support.builders import build, shipped_level


def test_the_autopilot_runs_one_tick_for_each_of_the_players():
    par = ParLaps(shipped_level("millpond"), build(), 1)
    assert not par.catch_up()
    for _ in range(3):
        par.after_step(None, [])
    assert [par.catch_up() for _ in range(5)] == [True, True, True, False, False]
