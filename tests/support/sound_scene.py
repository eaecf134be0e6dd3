"""Cars held still for their sound, and measures of what is heard."""

from types import SimpleNamespace

import numpy as np

from racer.api import Frame
from racer.game.preferences.settings import Settings
from racer.game.render.camera import Camera
from racer.game.sound.listener import listeners_of
from racer.game.sound.mixer import Mixer
from racer.game.sound.race_sound import RaceSound
from racer.game.sound.waveforms import RATE
from racer.race.rules import FREE_DRIVE
from racer.replay.race_source import Entrant, Pose
from racer.testing import drive

from support.builders import build, plain

IDLING = drive(0.5)[-1]
PULLING = {"throttle": 1, "engine.torque_nm": IDLING["engine.full_torque_nm"]}
COASTING = {"throttle": 0, "engine.torque_nm": IDLING["engine.closed_torque_nm"]}


def entrant(car="wrc", **changes):
    spec = build(car=car)
    fields = {"name": "", "player": True, "car": car, "car_name": "", "look": spec.look, "body": spec.body}
    return Entrant(**fields | {"hovers": spec.is_hover, "sound": spec.sound} | changes)


def changed(frame=IDLING, **changes):
    channels = {**frame, **changes}
    return Frame(channels, labels=frame.labels, parts=frame.parts, published=changes)


class Scene:
    """Cars held in poses. The first has a frame, and the first `views` are followed."""

    def __init__(self, frame=IDLING, poses=None, car=None, views=1, spectators=(), settings=None):
        self.frame, self.settings, self.mixer = frame, settings or Settings(), Mixer()
        poses = poses or [Pose(vx=frame["ground_speed"], thrust=frame["throttle"])]
        self.source = SimpleNamespace(
            level=plain(),
            time=1.0,
            rules=FREE_DRIVE,
            entrants=[car or entrant()] * len(poses),
            poses=poses,
            frame=lambda index: None if index else self.frame,
        )
        self.cameras = [Camera() for _ in range(views)]
        for index, camera in enumerate(self.cameras):
            camera.follow(poses[index][:2], (0, 0), 1.0)
        self.sound = RaceSound(self.mixer, self.source, spectators)

    @property
    def listeners(self):
        return listeners_of(list(enumerate(self.cameras)))

    def chunk(self):
        self.sound.update(self.listeners, self.settings)
        return self.mixer.render()

    def second(self):
        """A steady second, so that a spectrum's index is in Hz."""
        self.chunk()
        return np.hstack([self.chunk() for _ in range(18)])[:, :RATE]


def spectrum(stereo):
    return np.abs(np.fft.rfft(stereo.mean(axis=0) * np.hanning(stereo.shape[1])))


def band(stereo, low, high):
    return np.linalg.norm(spectrum(stereo)[low:high])
