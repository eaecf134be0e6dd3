"""The synthesiser. Pitch and volume glide across each chunk of samples, so that nothing clicks."""

from collections import defaultdict
from collections.abc import Sequence
from math import hypot, tan
from random import Random

import numpy as np

from racer.api import WHEELS, Frame, clamp
from racer.game.sound import waveforms
from racer.game.sound.waveforms import RATE
from racer.track.spline import Floats
from racer.track.surfaces import surfaces

EARSHOT_M = 45.0
BANGS_PER_S = 7.0
MAX_ONE_SHOTS = 12


class _Loop:
    """An oscillator that loops a wavetable."""

    def __init__(self) -> None:
        self.table = waveforms.tone()
        self.position = self.rate = self.gain = 0.0

    def render(self, count: int, rate: float, gain: float) -> Floats:
        """`rate` is in samples of the table for each sample of sound."""
        positions = self.position + np.cumsum(np.linspace(self.rate or rate, rate, count))
        before, size = positions.astype(np.int64), len(self.table)
        low, high = self.table[before % size], self.table[(before + 1) % size]
        samples: Floats = (low + (high - low) * (positions - before)) * np.linspace(self.gain, gain, count)
        self.position, self.rate, self.gain = float(positions[-1] % size), rate, gain
        return samples


class Synth:
    """Mixes engine, tyre, wind and one-shot sounds from telemetry frames.

    A loop that is not requested in a chunk fades out over it.
    """

    def __init__(self) -> None:
        self._loops: defaultdict[str, _Loop] = defaultdict(_Loop)
        self._wanted: dict[str, tuple[float, float]] = {}
        self._one_shots: list[Floats] = []
        self._random = Random(0)
        self.engine_gain = 1.0

    def play(self, sound: Floats, gain: float) -> None:
        """Start a one-shot sound with the next chunk."""
        self._one_shots = [*self._one_shots[1 - MAX_ONE_SHOTS :], sound * gain]

    def render(
        self, count: int, own: Frame | None, rivals: Sequence[Frame] = (), partners: Sequence[Frame] = ()
    ) -> Floats:
        """The next `count` samples, within -1..1, as heard from the car `own`. With None, it falls silent."""
        self._wanted = {}
        if own is not None:
            # Three or four engines together are as loud as two.
            share = min(1.0, 2 / (1 + len(partners))) ** 0.5
            self._motor("own", own, share)
            self._turbo(own, count / RATE)
            self._road(own)
            for index, partner in enumerate(partners):
                self._motor(f"partner {index}", partner, 0.8 * share)
            for index, rival in enumerate(rivals):
                away = hypot(rival["x"] - own["x"], rival["y"] - own["y"])
                self._motor(f"rival {index}", rival, 0.5 * clamp(1 - away / EARSHOT_M) ** 2)
        samples = np.zeros(count)
        for name, loop in self._loops.items():
            rate, gain = self._wanted.get(name, (loop.rate, 0.0))
            # The two tables of an engine must stay in step, even while one is silent.
            if gain or loop.gain or name in self._wanted:
                samples += loop.render(count, rate, gain)
        for sound in self._one_shots:
            samples[: len(sound)] += sound[:count]
        self._one_shots = [sound[count:] for sound in self._one_shots if len(sound) > count]
        return np.tanh(samples)

    def _note(self, name: str, table: Floats, hz: float, gain: float) -> None:
        self._loops[name].table, self._wanted[name] = table, (hz * waveforms.CYCLE / RATE, gain)

    def _hiss(self, name: str, table: Floats, rate: float, gain: float) -> None:
        if gain > 0:
            self._loops[name].table, self._wanted[name] = table, (rate, gain)

    def _motor(self, name: str, frame: Frame, gain: float) -> None:
        gain *= self.engine_gain
        if "rpm" not in frame:
            hz = 62 + 30 * frame["throttle"] + 1.2 * frame["ground_speed"]
            self._note(f"{name} fan", waveforms.hum(), hz, gain * (0.14 + 0.16 * frame["throttle"]))
            return
        if "battery.power_kw" in frame:
            tread = sum(abs(frame[f"{wheel}.speed"]) for wheel in WHEELS) / 4
            effort = clamp(abs(frame["battery.power_kw"]) / 250) ** 0.5
            level = gain * clamp(tread / 4) * (0.2 + 0.8 * effort)
            self._note(f"{name} whine", waveforms.tone(), 180 + 42 * tread, 0.045 * level)
            if "engine" not in frame.parts:
                self._note(f"{name} gears", waveforms.hum(), 40 + 7 * tread, 0.2 * level)
                return
        closed, full = frame["engine.closed_torque_nm"], frame["engine.full_torque_nm"]
        load = clamp((frame["engine.torque_nm"] - closed) / max(1.0, full - closed))
        hz, gain = frame["rpm"] / 120, gain * (0.6 + 0.4 * clamp(frame["rpm"] / frame["max_rpm"]))
        self._note(f"{name} loaded", waveforms.exhaust(True), hz, 0.45 * gain * load)
        self._note(f"{name} coasting", waveforms.exhaust(False), hz, 0.22 * gain * (1 - load))

    def _turbo(self, frame: Frame, seconds: float) -> None:
        """Any engine that publishes `boost` whistles, and one that publishes `anti_lag` bangs."""
        if boost := clamp(frame.get("engine.boost", 0.0)):
            self._note(
                "turbo",
                waveforms.tone(),
                1800 + 3000 * boost,
                0.014 * boost**2 * (0.25 + 0.75 * frame["throttle"]),
            )
        popping = frame.get("engine.anti_lag", 0.0) and frame["throttle"] < 0.2
        if popping and self._random.random() < BANGS_PER_S * seconds:
            self.play(waveforms.thump(0.07, 1400), self._random.uniform(0.12, 0.3))

    def _road(self, frame: Frame) -> None:
        speed = frame["ground_speed"]
        self._hiss("wind", waveforms.noise(500, 1.2), 0.7 + speed / 70, 0.035 * clamp(speed / 55) ** 2)
        squeal = 0.0
        loose: defaultdict[str, float] = defaultdict(float)
        for wheel in WHEELS if "fl.slip" in frame else ():
            if frame[f"{wheel}.load_n"]:
                surface = surfaces()[frame.labels[f"{wheel}.surface"]]
                slip = hypot(frame[f"{wheel}.slip"], tan(clamp(frame[f"{wheel}.slip_angle"], -1.2, 1.2)))
                moving = clamp(max(speed, abs(frame[f"{wheel}.speed"])) / 10)
                sliding = moving * clamp(slip / surface.peak_slip - 0.8) / 4
                if surface.paved:
                    squeal += sliding * surface.peak**2
                else:
                    loose[surface.id] += 0.4 * clamp(speed / 30) / 4 + 0.6 * sliding
        self._hiss("squeal", waveforms.noise(950, 0.05), 0.9 + 0.15 * squeal, 0.06 * squeal)
        for name, amount in loose.items():
            # Soft ground drags more, and sounds duller.
            hz = clamp(55 / surfaces()[name].rolling, 500, 3500)
            self._hiss(name, waveforms.noise(hz, 1.0), 0.75 + speed / 100, 0.075 * amount)
