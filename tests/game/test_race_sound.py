import wave
from dataclasses import replace
from math import pi
from random import Random

import numpy as np
import pytest
from pytest import approx

from racer.api import RaceEvent
from racer.catalog.fingerprint import car_fingerprint
from racer.game.preferences.settings import Settings
from racer.game.scenery import Scenery
from racer.game.sound import waveforms
from racer.game.sound.exhaust import exhaust_cycle
from racer.game.sound.listener import doppler
from racer.game.sound.mixer import CEILING, CENTER, CHUNK_SAMPLES, Gains, Mixer
from racer.game.sound.powertrain_sound import EngineReading
from racer.game.sound.waveforms import RATE
from racer.replay.race_source import Pose
from racer.replay.replay_file import read_replay
from racer.testing import drive
from racer.vehicle.car_schema import SoundSpec

from support.builders import build, catalog, cli, refused, shipped_level, write_car
from support.sound_scene import COASTING, PULLING, Scene, band, changed, entrant, spectrum

NO_ENGINES = Settings(engine_volume=0)


@pytest.mark.parametrize("car", ["wrc", "rally1", "rally2", "turbo", "classic", "prototype", "rx"])
def test_an_engine_fires_at_its_firing_frequency(car):
    own = entrant(car)
    for rpm in (3000, 6600):
        heard = Scene(changed(rpm=rpm, **PULLING), car=own).second()
        lines, cylinders = spectrum(heard)[:: rpm // 120][:60], own.sound.cylinders
        # The pipe's resonance can make a multiple louder still, but never an order in between.
        assert spectrum(heard).argmax() in (cylinders * rpm // 120, 2 * cylinders * rpm // 120)
        assert lines[cylinders] > 1.2 * np.delete(lines, np.s_[::cylinders]).max()


def orders(**keys):
    strengths = np.abs(np.fft.rfft(exhaust_cycle(SoundSpec(**keys), 4800, 1.0)))[:40]
    return strengths / strengths.max()


def test_banks_that_fire_unevenly_rumble_and_those_that_take_turns_do_not():
    # Left, left, right, right repeats once in a cycle, and left, right, left, right twice.
    paired, in_turn = (orders(layout="flat", firing_order=order) for order in ([1, 3, 2, 4], [1, 2, 3, 4]))
    assert paired[3] > 2.5 * in_turn[3] and in_turn[2] > 2 * paired[2]
    assert paired[3] > 2.5 * orders()[3]


def test_no_two_shipped_cars_sound_alike():
    sounds = [build(car=car).sound for car in catalog().cars]
    assert len(set(sounds)) == len(sounds)


def test_every_allowed_engine_gives_a_cycle_of_the_same_loudness():
    random = Random(0)
    for cylinders in range(1, 17):
        sound = SoundSpec(
            cylinders=cylinders,
            layout=random.choice(["inline", "vee", "flat"]),
            firing_order=random.sample(range(1, cylinders + 1), cylinders),
            resonance_hz=random.uniform(60, 600),
            rasp=random.random(),
        )
        for rpm in (0, 600, 32000):
            assert exhaust_cycle(sound, rpm, random.random()).std() == approx(1, abs=0.01)


def test_load_is_louder_and_brighter():
    coasting, pulling = (Scene(changed(rpm=2900, **load)).second() for load in (COASTING, PULLING))
    assert pulling.std() > 1.8 * coasting.std()
    assert band(pulling, 600, 1700) / pulling.std() > 1.5 * band(coasting, 600, 1700) / coasting.std()


def test_the_limiter_stutters():
    below, on = (np.abs(Scene(changed(rpm=rpm, **PULLING)).second()) for rpm in (7200, 7480))
    assert band(on, 14, 17) > 4 * band(below, 14, 17)


@pytest.mark.parametrize("change", [{"gear": 3}, COASTING], ids=["upshift", "overrun"])
def test_a_shift_and_a_lift_bang(change):
    def bangs(before):
        scene = Scene(before)
        scene.second()
        scene.frame = changed(driving, **change)
        return np.linalg.norm(np.fft.rfft(np.hstack([scene.chunk() for _ in range(18)])[0, :RATE])[60:90])

    driving = changed(rpm=6600, gear=2, **PULLING)
    assert bangs(driving) > 2 * bangs(changed(driving, **change))


def test_boost_whistles():
    boosted, flat = (Scene(changed(**{"engine.boost": boost})).second() for boost in (1, 0))
    assert band(boosted, 4790, 4810) > 20 * band(flat, 4790, 4810)


def test_gears_and_motors_whine_at_the_speed_of_their_shafts():
    frame = changed(**{"fl.speed": 20, "rr.speed": 20})
    own = entrant()
    mesh_hz = 22 * own.body.final_drive * 20 / (2 * pi * own.body.wheel_radius_m)
    assert 600 + spectrum(Scene(frame).second())[600:].argmax() == approx(mesh_hz, abs=1)
    frame, own = drive(0.2, car="electric", speed=20, throttle=0.3)[-1], entrant("electric")
    wheel_hz = (frame["fl.speed"] + frame["rr.speed"]) / 2 / (2 * pi * own.body.wheel_radius_m)
    assert spectrum(Scene(frame, car=own).second()).argmax() == approx(28 * wheel_hz, abs=1)


def test_a_hover_craft_hums_higher_under_thrust():
    frames = (drive(0.2, car="hover", throttle=pedal)[-1] for pedal in (0, 1))
    idle, pushing = (spectrum(Scene(frame, car=entrant("hover")).second()).argmax() for frame in frames)
    assert pushing > idle + 25


def test_a_rival_with_no_channels_goes_up_through_the_gears_and_does_not_hunt():
    own, readings = entrant(), [EngineReading(0, 0, 0, 0)]
    for speed in [*range(56), 44, 43, 44, 43]:
        readings.append(EngineReading.estimated(own, Pose(vx=speed, thrust=1), readings[-1].gear))
    gears = [reading.gear for reading in readings[1:]]
    assert gears == sorted(gears) and set(gears) == {1, 2, 3, 4, 5, 6}
    assert all(0.4 < reading.rpm / own.body.max_rpm < 0.98 for reading in readings[1:])


def test_a_slide_squeals_on_tarmac_and_crunches_on_gravel():
    tarmac, gravel, rolling = (
        Scene(drive(0.6, speed=20, surface=s, handbrake=pull, clutch=1)[-1], settings=NO_ENGINES).second()
        for s, pull in (("tarmac", 1), ("gravel", 1), ("tarmac", 0))
    )
    assert band(tarmac, 850, 1100) > 3 * max(band(gravel, 850, 1100), band(rolling, 850, 1100))
    assert band(gravel, 3500, 6000) > 3 * band(tarmac, 3500, 6000)


@pytest.mark.parametrize("sample", [Pose(scrape=15), Pose(height=1)], ids=["scrape", "landing"])
def test_a_scrape_and_a_landing_are_heard_and_end(sample):
    scene = Scene(settings=NO_ENGINES)
    assert not scene.second().any()
    scene.sound.follow([sample])
    scene.sound.follow([Pose()])
    assert np.abs(scene.chunk()).max() > 0.1
    scene.second()
    assert not scene.chunk().any()


@pytest.mark.parametrize(("heading_up", "louder"), [(False, 1), (True, 0)])
def test_a_rival_is_heard_on_its_side_of_the_screen(heading_up, louder):
    # The player heads south, so a rival to the east changes sides when the camera turns.
    scene = Scene(changed(rpm=0), [Pose(), Pose(x=12)])
    scene.cameras[0].heading_up = heading_up
    scene.cameras[0].follow((0, 0), (0, 0), 60.0, -pi / 2)
    levels = scene.second().std(axis=1)
    assert levels[louder] > 2 * levels[1 - louder]


def test_a_rival_fades_with_distance():
    near, far, gone = (Scene(changed(rpm=0), [Pose(), Pose(y=y)]).second().std() for y in (5, 40, 80))
    assert near > 3 * far and far > gone == 0


def test_each_view_of_a_split_screen_is_on_its_own_side():
    poses = [Pose(x=500.0 * index) for index in range(4)]
    scene = Scene(poses=poses, views=4)
    gains = [listener.gains(poses, *poses[listener.car][:2]) for listener in scene.listeners]
    assert [left / right for left, right in gains] == approx([3.08, 1 / 3.08] * 2, rel=0.01)


def test_a_passing_rival_falls_in_pitch():
    assert doppler(Pose(vx=10), Pose(x=50, vx=-30)) == approx((343 + 10) / (343 - 30))
    coming, going = (
        spectrum(Scene(changed(rpm=0), [Pose(), Pose(x=x, vx=27, thrust=1)]).second()).argmax()
        for x in (-9, 9)
    )
    assert coming / going == approx((343 + 27) / (343 - 27), rel=0.01)


def test_a_crowd_is_heard_where_it_stands_and_roars_at_the_finish():
    scene = Scene(settings=NO_ENGINES, spectators=[(-25.0, 0.0)] * 80)
    left, right = scene.second().std(axis=1)
    assert left > 3 * right and left > 0.005
    scene.sound.on_event(RaceEvent(kind="finish", time=1.0, car=0))
    scene.second()
    assert scene.second()[0].std() > 2 * left
    assert not Scene(settings=NO_ENGINES, spectators=[(200.0, 0.0)] * 80).second().any()


def test_grandstands_and_people_are_spectators():
    scenery = Scenery(shipped_level("dockside"))
    kinds = {item.kind.split()[0] for x, y in set(scenery.spectators) for item in at(scenery, x, y)}
    assert {"person", "grandstand"} <= kinds


def at(scenery, x, y):
    return [item for item in scenery.on(int(x // 16), int(y // 16)) if item[:2] == (x, y)]


def test_nothing_clips_when_twelve_cars_land_and_crash_in_a_crowd_under_speech():
    poses = [Pose(x=0.3 * car, vx=50, thrust=1, scrape=50, slide_fl=1, slide_rr=1) for car in range(12)]
    scene = Scene(changed(rpm=7490, **PULLING), poses, entrant("rx"), 4, [(0.0, 0.0)] * 5000)
    scene.mixer.say(waveforms.beep(300, 1.0))
    peaks = []
    for step in range(30):
        scene.sound.follow([pose._replace(height=5.0 * (step % 2)) for pose in poses])
        for car in range(12 * (step % 7 == 3)):
            scene.sound.on_event(RaceEvent(kind="wall_hit", time=1.0, car=car, value=60.0))
        peaks.append(np.abs(scene.chunk()).max())
    assert 0.8 < max(peaks) <= CEILING + 1e-5


def test_chunks_join_without_a_click_and_fade_to_silence():
    mixer, chunks = Mixer(), []
    for step in range(12):
        if step < 10:
            mixer.note("tone", waveforms.tone(), 100 + 10 * step, Gains.panned(step % 3 - 1, 0.3))
        chunks.append(mixer.render())
    steepest = 0.3 * 2**0.5 * 2 * pi * 190 / RATE
    assert np.abs(np.diff(np.hstack(chunks))).max() < 1.1 * steepest and not chunks[-1].any()


def test_a_one_shot_plays_through_once_across_chunks():
    mixer, beep, wait = Mixer(), waveforms.beep(520, 0.16), CHUNK_SAMPLES // 2
    mixer.play(beep, CENTER.scaled(0.1), 0.5)
    samples = np.hstack([mixer.render() for _ in range(5)])[0]
    assert np.allclose(samples, np.pad(0.1 * beep, (wait, len(samples) - wait - len(beep))))


def test_a_cars_sound_is_no_part_of_its_records():
    assert car_fingerprint(replace(build(), sound=SoundSpec(cylinders=12))) == car_fingerprint(build())


def test_a_firing_order_must_fit_the_cylinders(tmp_path):
    car = write_car(tmp_path)
    car.write_text(car.read_text().replace("[1, 3, 2, 4]", "[1, 3, 3, 4]"))
    assert "firing_order must name each cylinder from 1 to 4 once" in refused(
        "race", "--headless", "--car", car
    )


def read_wav(path):
    with wave.open(str(path)) as file:
        assert file.getparams()[:3] == (2, 2, RATE)
        return np.frombuffer(file.readframes(file.getnframes()), np.int16).reshape(-1, 2).T / 32768


def test_a_headless_race_and_its_replay_write_the_same_sound(tmp_path):
    live, again, replay = (tmp_path / name for name in ("live.wav", "again.wav", "run.replay"))
    race = ("race", "--headless", "--level", "millpond", "--car", "turbo", "--opponents", 0, "--at", 2)
    assert "live.wav" in cli(*race, "--sound", live, "--record", replay).output
    assert read_replay(replay).entrants[0].sound.cylinders == 5
    assert "again.wav" in cli("replay", replay, "--headless", "--sound", again).output
    one, other = read_wav(live), read_wav(again)
    assert one.shape[1] / RATE == approx(5, abs=0.1) and other.shape[1] / RATE == approx(5, abs=0.1)
    assert spectrum(one[:, : RATE // 10]).argmax() == 52, "the countdown's first beep"
    assert one[:, 3 * RATE :].std() == approx(other[:, 3 * RATE :].std(), rel=0.15)


def test_sound_that_cannot_be_written_is_refused_at_once(tmp_path):
    assert "cannot write it" in refused("race", "--headless", "--sound", tmp_path / ("x" * 300))
    assert "at most 21600 s" in refused("race", "--headless", "--at", 30000, "--sound", tmp_path / "a.wav")
