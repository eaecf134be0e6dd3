from random import Random

from racer.race.time_format import format_gap, format_time, sector_seconds, time_gap


def hundredths(text):
    minutes, _, seconds = text.lstrip("+").rpartition(":")
    return 6000 * int(minutes or 0) + int(seconds.replace(".", ""))


def test_gaps_and_sectors_add_up_to_the_times_shown():
    random = Random(0)
    for _ in range(2000):
        splits = sorted(random.uniform(0, 200) for _ in range(3))
        first, _, last = (hundredths(format_time(split)) for split in splits)
        assert hundredths(format_gap(time_gap(splits[2], splits[0]))) == last - first
        assert sum(hundredths(f"{sector:.2f}") for sector in sector_seconds(splits)) == last


def test_a_stored_result_is_shown_as_it_was_in_the_race():
    assert format_time(61.23499) == format_time(round(61.23499, 4))


def test_a_gap_has_a_sign_and_is_never_minus_zero():
    assert [format_gap(gap) for gap in (-0.001, -0.05, 62.5)] == ["+0.00", "-0.05", "+1:02.50"]
