"""An attempt at a challenge: every run with one setup, with no screen. Only this awards a medal."""

from dataclasses import dataclass

from racer.challenges.challenge import Challenge, SetupData
from racer.challenges.restricted_commands import forbidden_action
from racer.files.faults import Fault
from racer.files.toml_document import TomlDocument
from racer.race.race import Race
from racer.session.medal_order import MEDALS_ASCENDING, next_medal
from racer.session.race_session import RaceSession

MAX_RUN_S = 60.0
"""A run that its mode has not ended by now has failed."""


@dataclass(frozen=True)
class RunResult:
    """How one run ended."""

    failure: str
    """What went wrong, or "" if the car finished."""
    distance_m: float
    metrics: dict[str, float]
    """Rounded as they are shown, so that a figure which reads as within a limit is within it."""


def run_result(challenge: Challenge, race: Race) -> RunResult | None:
    """The result of a run, or None while it goes on. Ask after every tick."""
    car = race.player
    failure = _rule_breach(challenge, race) or ("ran out of time" if race.time > MAX_RUN_S else "")
    if not failure and car.finish_time is None and not race.over:
        return None
    if not failure and (car.retired or car.finish_time is None):
        failure = car.reason or "ran out of time"
    return RunResult(failure, round(max(0.0, car.distance), 1), metrics_now(challenge, race))


def metrics_now(challenge: Challenge, race: Race) -> dict[str, float]:
    """What the mode has measured so far."""
    published = race.hosts["mode"].part.published
    values = {name: float(published.get(name, 0.0)) for name in challenge.metrics}
    return {name: round(value, challenge.decimals(value)) for name, value in values.items()}


def _rule_breach(challenge: Challenge, race: Race) -> str:
    """The reason that a run fails if a part has failed, or gives a command that is not allowed."""
    for position, host in (*race.player.vehicle.hosts.items(), *race.hosts.items()):
        if host.failed:
            return f"{host.wanted.spec.id} has a fault"
        if position in challenge.regulations.free and (
            action := forbidden_action(host.command, challenge.file.commands)
        ):
            return f"{host.wanted.spec.id} may not {action} here"
    return ""


class Attempt:
    """The runs of a challenge with the player's `entry`. It can be stepped a little at a time."""

    def __init__(self, challenge: Challenge, entry: SetupData) -> None:
        self.challenge, self.entry = challenge, entry
        self.runs: list[RunResult] = []
        self.faults: list[Fault] = []
        """Those of the parts that ran."""
        self._session: RaceSession | None = None

    @property
    def done(self) -> bool:
        """Whether every run has a result."""
        return len(self.runs) == len(self.challenge.file.runs)

    def step(self) -> None:
        """Run one tick."""
        challenge = self.challenge
        if self._session is None:
            self._session = challenge.config(len(self.runs), [TomlDocument(self.entry)]).start()
        self._session.step()
        race = self._session.race
        if result := run_result(challenge, race):
            self.runs.append(result)
            self.faults += [f for f in race.faults if f not in (*challenge.catalog.faults, *self.faults)]
            self._session = None

    def finish(self) -> "Attempt":
        """Run all that is left."""
        while not self.done:
            self.step()
        return self

    def can_reach(self, medal: str) -> bool:
        """Whether it takes this medal or a better one. It runs only until that is known."""
        wanted = MEDALS_ASCENDING[MEDALS_ASCENDING.index(medal) :]
        while not self.done:
            ended = len(self.runs)
            while len(self.runs) == ended:
                self.step()
            if self.runs[-1].failure or self.challenge.medal_for(self.metrics) not in wanted:
                return False
        return self.medal in wanted

    @property
    def passed(self) -> bool:
        """Whether the car finished every run."""
        return self.done and not any(run.failure for run in self.runs)

    @property
    def metrics(self) -> dict[str, float]:
        """The worst of each metric over the runs."""
        return {name: max(run.metrics[name] for run in self.runs) for name in self.challenge.metrics}

    @property
    def medal(self) -> str | None:
        """The medal that it has earned, if any."""
        return self.challenge.medal_for(self.metrics) if self.passed else None

    @property
    def verdict(self) -> str:
        """What went wrong, or what the next medal needs, in plain words."""
        challenge, metrics = self.challenge, self.metrics
        for number, run in enumerate(self.runs, 1):
            if run.failure:
                return f"Run {number} failed after {run.distance_m:.0f} m: {run.failure}."
        if self.medal == "gold":
            return "Every run is within the limits for gold."
        wanted = next_medal(self.medal)
        misses = [
            f"{challenge.label(name)} down from {challenge.shown(name, metrics[name])}"
            f" to {challenge.shown(name, limit, is_limit=True)}"
            for name, limit in challenge.limits[wanted].items()
            if metrics[name] > limit
        ]
        return f"{wanted.capitalize()} needs the {', and the '.join(misses)}."
