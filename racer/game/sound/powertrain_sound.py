"""The sound of one car's powertrain: engine, turbo and gears, electric motors, or hover fans."""

from math import hypot, tau
from random import Random
from typing import NamedTuple

from racer.api import Frame, clamp
from racer.game.sound import waveforms
from racer.game.sound.exhaust import exhaust_cycle
from racer.game.sound.mixer import CHUNK_S, Gains, LoopSettings, Mixer
from racer.game.sound.waveforms import CYCLE, RATE
from racer.replay.race_source import Entrant, Pose
from racer.vehicle.powertrain import LIMITER_BAND

ENGINE_GAIN = 0.18
UNLOADED_GAIN = 0.2
"""The engine's volume with no load, as a fraction of its volume at full load."""
OVERRUN_S = 1.3
CRACKLES_PER_S = 16.0
ANTI_LAG_BANGS_PER_S = 7.0
SPOOL_PER_S = 2.0
"""How quickly the turbo sound's estimated boost follows the throttle, in 1/s.

The estimate is used only if the engine part does not publish its own `boost` value.
"""
GEAR_TOP_SPEEDS = (15.0, 22.0, 29.0, 37.0, 46.0, 60.0)
"""Assumed road speed at the rev limit in each gear, in m/s.

It is used to estimate the engine sound of a car whose telemetry was not recorded.
"""
MOTOR_RATIO = 7.0
LIFTED_THROTTLE = 0.2
"""Throttle position, from 0 to 1, below which the exhaust crackles as if the driver has lifted off."""
FLAT_SHIFT_THROTTLE = 0.5
"""Throttle position, from 0 to 1, above which an upshift makes a bang."""
LIMITER_THROTTLE = 0.6
"""Throttle position, from 0 to 1, above which the rev limiter can be heard."""
BLOW_OFF_BOOST = 0.5


class EngineReading(NamedTuple):
    """The state of an engine that determines its sound. `load`, `throttle` and `boost` are from 0 to 1."""

    rpm: float
    gear: float
    load: float
    throttle: float
    boost: float | None = None
    anti_lag: bool = False

    @classmethod
    def of(cls, frame: Frame) -> "EngineReading":
        """Return the engine state read from a car's telemetry `frame`.

        `boost` and `anti_lag` are optional values, which any engine part may publish.
        """
        closed = frame["engine.closed_torque_nm"]
        full = frame["engine.full_torque_nm"]
        load = clamp((frame["engine.torque_nm"] - closed) / max(1.0, full - closed))
        boost = clamp(frame["engine.boost"]) if "engine.boost" in frame.published else None
        anti_lag = bool(frame.get("engine.anti_lag", 0.0))
        return cls(frame["rpm"], frame["gear"], load, frame["throttle"], boost, anti_lag)

    @classmethod
    def estimated(cls, entrant: Entrant, pose: Pose, gear: float) -> "EngineReading":
        """Estimate the engine state from a car's speed and throttle, assuming a typical gearbox.

        `gear` is the gear from the previous estimate. It changes up or down if the speed requires.
        """
        speed = hypot(pose.vx, pose.vy)
        index = int(clamp(gear, 1, len(GEAR_TOP_SPEEDS))) - 1
        while index + 1 < len(GEAR_TOP_SPEEDS) and speed > 0.95 * GEAR_TOP_SPEEDS[index]:
            index += 1
        while index and speed < 0.8 * GEAR_TOP_SPEEDS[index - 1]:
            index -= 1
        revs = clamp(speed / GEAR_TOP_SPEEDS[index], 0.45 * pose.thrust, 0.97)
        pedal = clamp(pose.thrust)
        return cls(max(entrant.body.idle_rpm, revs * entrant.body.max_rpm), index + 1, pedal, pedal)


class PowertrainSound:
    """Produces one car's engine, motor and gear sounds.

    They are based on the car's telemetry `Frame`, or are estimated from its pose if it has no frame.
    """

    def __init__(self, mixer: Mixer, random: Random) -> None:
        self._mixer = mixer
        self._random = random
        self._gear = 0.0
        self._boost = 0.0
        self._throttle = 0.0
        self._since_lift_s = OVERRUN_S

    def update(self, entrant: Entrant, pose: Pose, frame: Frame | None, gains: Gains, pitch: float) -> None:
        """Add the next chunk's powertrain sounds to the mixer. `pitch` multiplies every frequency."""
        speed = hypot(pose.vx, pose.vy)
        if entrant.hovers:
            self._fans(entrant, speed, clamp(pose.thrust), gains, pitch)
            return
        if frame and "fl.speed" in frame:
            speed = (abs(frame["fl.speed"]) + abs(frame["rr.speed"])) / 2
        wheel_hz = pitch * speed / (tau * entrant.body.wheel_radius_m)
        effort = clamp(pose.thrust)
        electric = entrant.electric
        has_battery = False
        if frame and "battery.power_kw" in frame:
            has_battery = True
            effort = clamp(abs(frame["battery.power_kw"]) / 250) ** 0.5
        if electric or has_battery:
            loudness = 0.05 + 0.15 * effort if electric else 0.09 * effort
            level = clamp(speed / 4) * loudness
            self._mixer.note((self, "motor"), waveforms.motor(), MOTOR_RATIO * wheel_hz, gains.scaled(level))
        if not electric:
            reading = EngineReading.of(frame) if frame else EngineReading.estimated(entrant, pose, self._gear)
            self._engine(entrant, reading, gains, pitch)
            self._turbo(entrant, reading, gains, pitch)
            self._overrun(entrant, reading, gains)
            self._gear = reading.gear
            self._throttle = reading.throttle
        # Gear teeth whine loudest under load, whether driving or on the overrun.
        whine = 0.035 * entrant.sound.gear_whine * clamp(speed / 15) * (0.7 + 0.6 * abs(effort - 0.4))
        shaft_hz = 2 * wheel_hz * entrant.body.final_drive
        self._mixer.note((self, "gears"), waveforms.gear_mesh(), shaft_hz, gains.scaled(whine))

    def _fans(self, entrant: Entrant, speed: float, thrust: float, gains: Gains, pitch: float) -> None:
        sound = entrant.sound
        hz = pitch * sound.resonance_hz / 180 * (62 + 30 * thrust + 1.2 * speed)
        # Two fans at slightly different speeds beat against each other.
        for name, ratio, level in (("fan", 1.0, 0.13), ("second fan", 1.0 + 0.04 * sound.rasp, 0.06)):
            self._mixer.note((self, name), waveforms.fan(), hz * ratio, gains.scaled(level * (1 + thrust)))
        jet = gains.scaled((0.01 + 0.04 * thrust) * (0.5 + sound.rasp))
        self._mixer.loop((self, "jet"), LoopSettings(waveforms.noise(1500, 1.0), 0.6 + 0.6 * thrust, jet))

    def _engine(self, entrant: Entrant, reading: EngineReading, gains: Gains, pitch: float) -> None:
        rpm = max(0.0, reading.rpm)
        load = reading.load
        revs = reading.rpm / entrant.body.max_rpm
        limiting = revs > 1 - LIMITER_BAND and reading.throttle > LIMITER_THROTTLE
        if reading.gear != self._gear and self._gear > 0 and reading.gear > 0:
            self._mixer.play(waveforms.clank(0.06, 420), gains.scaled(0.13))
            if reading.gear < self._gear:
                # The throttle is blipped to match the revs.
                load = 0.8
            elif reading.throttle > FLAT_SHIFT_THROTTLE:
                self._mixer.play(waveforms.thump(0.1, 1500), gains.scaled(0.1 + 0.2 * entrant.sound.rasp))
                load = 0.0
        stutter = 0.0
        if limiting:
            load = 1.0
            stutter = 0.8
        loudness = UNLOADED_GAIN + (1 - UNLOADED_GAIN) * load
        level = ENGINE_GAIN * loudness * (0.4 + 0.6 * clamp(revs)) * clamp(rpm / 400)
        table = exhaust_cycle(entrant.sound, rpm, load)
        rate = pitch * rpm / 120 * CYCLE / RATE
        roughness = 0.05 + 0.07 * entrant.sound.rasp
        self._mixer.loop(
            self, LoopSettings(table, rate, gains.scaled(level), roughness, stutter, interpolated=True)
        )

    def _turbo(self, entrant: Entrant, reading: EngineReading, gains: Gains, pitch: float) -> None:
        if reading.throttle < LIFTED_THROTTLE <= self._throttle and self._boost > BLOW_OFF_BOOST:
            self._mixer.play(waveforms.blow_off(), gains.scaled(0.09 * self._boost))
        if reading.boost is not None:
            self._boost = reading.boost
        else:
            wanted = entrant.sound.turbo * reading.throttle * clamp(2 * reading.rpm / entrant.body.max_rpm)
            self._boost += (wanted - self._boost) * SPOOL_PER_S * CHUNK_S
        level = 0.028 * self._boost**2 * (0.25 + 0.75 * reading.throttle)
        hz = pitch * (1800 + 3000 * self._boost)
        self._mixer.note((self, "turbo"), waveforms.tone(), hz, gains.scaled(level))

    def _overrun(self, entrant: Entrant, reading: EngineReading, gains: Gains) -> None:
        self._since_lift_s = 0.0 if reading.throttle > LIFTED_THROTTLE else self._since_lift_s + CHUNK_S
        if not self._since_lift_s or reading.rpm < 0.4 * entrant.body.max_rpm:
            return
        random = self._random
        unburnt = clamp(1 - self._since_lift_s / OVERRUN_S)
        if reading.anti_lag and random.random() < ANTI_LAG_BANGS_PER_S * CHUNK_S:
            bang = gains.scaled(random.uniform(0.12, 0.28))
            self._mixer.play(waveforms.thump(0.1, 1500), bang, random.random())
        elif random.random() < CRACKLES_PER_S * CHUNK_S * unburnt:
            crackle = gains.scaled(random.uniform(0.06, 0.2) * (0.4 + entrant.sound.rasp))
            self._mixer.play(waveforms.crack(random.choice((0.012, 0.02, 0.035))), crackle, random.random())
