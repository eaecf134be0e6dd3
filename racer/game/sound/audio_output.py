"""The game's sound, as its screens see it. The sound itself is made in another process."""

from collections import deque
from collections.abc import Callable, Sequence

from racer.api import RaceEvent
from racer.game.preferences.settings import Settings
from racer.game.render.helper_process import PackedLevel
from racer.game.sound.listener import listeners_of, rivals_heard
from racer.game.sound.messages import Blip, HeardFrame, RaceField, RaceGround, RaceMoment, Wishes
from racer.game.sound.sound_link import SoundLink
from racer.game.view.split_screen import SplitScreen
from racer.replay.race_source import Pose, RaceSource

MOMENT_S = 0.03
"""The least time between two reports of a race to the sound process, in real seconds."""
SAMPLES_KEPT = 8
"""The most samples of the poses in one report. There are more only while a race is fast-forwarded."""
_BLIPS = {"move": Blip(659, 0.035, 0.14), "choose": Blip(880, 0.07, 0.22), "back": Blip(440, 0.07, 0.2)}
"""The menu sounds. The pitches are in the key of the music."""


class AudioOutput:
    """Tells the sound process what should be heard. `report` is told if there can be no sound.

    Nothing is heard until `open` is called. Then, in each frame, call `listen` during a race or `play_music`
    in a menu, followed by `feed`.
    """

    def __init__(self, report: Callable[[str], None]) -> None:
        self.muted = False
        self._report = report
        self._link: SoundLink | None = None
        self._heard: tuple[SplitScreen, float] | None = None
        self._music_wanted = False
        self._wishes: Wishes | None = None
        self._source: RaceSource | None = None
        """The race that the process has been told about."""
        self._field: RaceField | None = None
        self._samples: deque[Sequence[Pose]] = deque(maxlen=SAMPLES_KEPT)
        self._events: list[RaceEvent] = []
        self._since_moment_s = 0.0
        self._moments = 0

    def open(self) -> None:
        """Start the process, which opens the sound card."""
        self._link = SoundLink()

    def close(self) -> None:
        """Stop the sound, and end the process."""
        if self._link:
            self._link.close()
        self._link = None
        self._wishes = None
        self._source = None

    def listen(self, screen: SplitScreen, speed: float) -> None:
        """Play the sound of the race on `screen` in this frame. The race runs at `speed` times real time."""
        self._heard = screen, speed

    def follow(self, poses: Sequence[Pose], events: Sequence[RaceEvent], screen: SplitScreen) -> None:
        """Pass a tick's race `events` and car `poses` to the sound effects of the race on `screen`.

        `poses` is empty if none were sampled in this tick. Nothing happens unless that race is being heard.
        """
        if screen.source is self._source:
            if poses:
                self._samples.append(poses)
            self._events += events

    def play_music(self) -> None:
        """Play the menu music in this frame. The music fades out when the calls stop."""
        self._music_wanted = True

    def blip(self, kind: str) -> None:
        """Play a menu sound. `kind` is "move", "choose" or "back"."""
        if self._link:
            self._link.send(_BLIPS[kind])

    def feed(self, settings: Settings, seconds: float, can_report: bool) -> None:
        """Send the process what this frame has asked for. `seconds` is the time since the last call.

        Unless the frame `can_report`, a report of the race that is due waits for the next one.
        """
        wishes = Wishes(settings, self.muted, self._music_wanted, wants_race=self._heard is not None)
        heard = self._heard
        self._heard = None
        self._music_wanted = False
        link = self._link
        if link is None:
            return
        if wishes != self._wishes:
            self._wishes = wishes
            link.send(wishes)
        self._since_moment_s += seconds
        if self._since_moment_s < MOMENT_S or not can_report:
            return
        self._since_moment_s = 0.0
        if heard:
            screen, speed = heard
            self._send_field(link, screen)
            link.send(self._moment(screen, speed))
        self._samples.clear()
        self._events = []
        if problem := link.problem():
            self.close()
            self._report(problem)

    def _send_field(self, link: SoundLink, screen: SplitScreen) -> None:
        """Describe the race on `screen`, if it is new, or if its cars or its rules have changed."""
        source = screen.source
        is_new = source is not self._source
        if self._source is None or source.level is not self._source.level:
            link.send(RaceGround(PackedLevel(source.level), screen.renderer.tiles.scenery.spectators))
        if is_new:
            self._source = source
            self._samples.clear()
            self._events = []
        sent = self._field
        if is_new or sent is None or (sent.entrants, sent.rules) != (source.entrants, source.rules):
            self._field = RaceField(source.entrants.copy(), source.rules, [*map(tuple, source.poses)], is_new)
            link.send(self._field)

    def _moment(self, screen: SplitScreen, speed: float) -> RaceMoment:
        source = screen.source
        listeners = listeners_of([(view.car, view.camera) for view in screen.views])
        followed = [listener.car for listener in listeners]
        self._moments += 1
        # A frame takes time to build, so the rivals take turns.
        rivals = sorted(rivals_heard(listeners, source.poses))[self._moments % 2 :: 2]
        frames = {}
        for car in (*followed, *rivals):
            if (frame := source.frame(car)) is not None:
                frames[car] = HeardFrame.of(frame, is_followed=car in followed)
        samples = [[*map(tuple, poses)] for poses in self._samples]
        return RaceMoment(source.time, speed, samples, self._events, listeners, frames)
