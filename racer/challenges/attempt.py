"""An attempt at a challenge: every one of its runs, simulated with the same setup and no display.

Attempts are the only way to earn a challenge's medals.
"""

from dataclasses import dataclass

from racer.challenges.challenge import Challenge, SetupData
from racer.challenges.restricted_commands import forbidden_action
from racer.files.faults import Fault
from racer.files.toml_document import TomlDocument
from racer.race.race import Race
from racer.session.medal_order import MEDALS_ASCENDING, next_medal
from racer.session.race_session import RaceSession

MAX_RUN_S = 60.0
"""Time limit for one run of a challenge, in seconds. A run that is still going by then fails."""


@dataclass(frozen=True)
class RunResult:
    """The result of one run of a challenge."""

    failure: str
    """What went wrong, or "" if the car finished."""
    distance_m: float
    metrics: dict[str, float]
    """The value of each metric that decides the medals, by name.

    Values are rounded as they are on screen, so that one which appears to be within a medal's limit does
    pass.
    """


def run_result(challenge: Challenge, race: Race) -> RunResult | None:
    """Return the result of a run, or None if the run is not over. Call this after every tick."""
    car = race.player
    failure = _rule_breach(challenge, race)
    if not failure and race.time > MAX_RUN_S:
        failure = "ran out of time"
    if not failure and car.finish_time is None and not race.over:
        return None
    if not failure and (car.retired or car.finish_time is None):
        failure = car.reason or "ran out of time"
    return RunResult(failure, round(max(0.0, car.distance), 1), metrics_now(challenge, race))


def metrics_now(challenge: Challenge, race: Race) -> dict[str, float]:
    """Return the current value of each of a challenge's metrics, rounded as it is shown."""
    published = race.hosts["mode"].part.published
    values = {name: float(published.get(name, 0.0)) for name in challenge.metrics}
    return {name: round(value, challenge.decimals(value)) for name, value in values.items()}


def _rule_breach(challenge: Challenge, race: Race) -> str:
    """Return the reason that a run has broken the challenge's rules, or "" if it has not.

    A run breaks the rules if a part has a fault, or if a part that the player may replace gives a forbidden
    command.
    """
    for position, host in (*race.player.vehicle.hosts.items(), *race.hosts.items()):
        if host.failed:
            return f"{host.wanted.spec.id} has a fault"
        if position in challenge.regulations.free:
            action = forbidden_action(host.command, challenge.file.commands)
            if action:
                return f"{host.wanted.spec.id} may not {action} here"
    return ""


class Attempt:
    """Simulates every run of a challenge with the player's setup.

    `entry` is that setup: the changes to the challenge's starting car. Call `step` to advance one tick, or
    `finish` to run to the end.
    """

    def __init__(self, challenge: Challenge, entry: SetupData) -> None:
        self.challenge = challenge
        self.entry = entry
        self.runs: list[RunResult] = []
        self.faults: list[Fault] = []
        """The faults that parts raised during the runs."""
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
        """Run the attempt to its end, and return `self`."""
        while not self.done:
            self.step()
        return self

    def can_reach(self, medal: str) -> bool:
        """Return whether the attempt earns `medal` or better, running only until the answer is known."""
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
        """The worst (highest) value of each metric over the finished runs."""
        return {name: max(run.metrics[name] for run in self.runs) for name in self.challenge.metrics}

    @property
    def medal(self) -> str | None:
        """The medal that the attempt has earned, or None."""
        return self.challenge.medal_for(self.metrics) if self.passed else None

    @property
    def verdict(self) -> str:
        """A sentence for the player that says why a run failed, or what the next medal needs."""
        challenge = self.challenge
        metrics = self.metrics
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
