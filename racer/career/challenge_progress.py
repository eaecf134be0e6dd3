"""The player's best medal and last setup in each challenge."""

from typing import Any, Literal

from pydantic import Field

from racer.challenges.challenge import Challenge, SetupData
from racer.files.folders import home_folder
from racer.files.schema import Schema
from racer.files.user_store import Report, Store
from racer.session.medal_order import medal_rank


class SavedChallenge(Schema):
    """What is kept of one challenge."""

    medal: Literal["bronze", "silver", "gold"] | None = None
    setup: dict[str, Any] = Field({})


class ChallengesFile(Schema):
    """The schema of `challenges.toml`. Each is under its `Challenge.key`."""

    challenges: dict[str, SavedChallenge] = Field({})


class ChallengeProgress:
    """The stored medals and setups."""

    def __init__(self, report: Report) -> None:
        self._store = Store(home_folder() / "challenges.toml", ChallengesFile, report)

    def _saved(self, challenge: Challenge) -> SavedChallenge:
        return self._store.value.challenges.get(challenge.key, SavedChallenge())

    def medal(self, challenge: Challenge) -> str:
        """The best medal won in a challenge, or ""."""
        return self._saved(challenge).medal or ""

    @property
    def medals(self) -> dict[str, str]:
        """Each medal that has been won, by its challenge's key."""
        return {key: saved.medal for key, saved in self._store.value.challenges.items() if saved.medal}

    def setup(self, challenge: Challenge) -> SetupData:
        """The changes that were last on the challenge's car. They have not been checked."""
        return self._saved(challenge).setup

    def keep(self, challenge: Challenge, medal: str | None = None, setup: SetupData | None = None) -> None:
        """Store a medal if it is the best yet, and a setup if one is given."""

        def change(file: ChallengesFile) -> ChallengesFile:
            old = file.challenges.get(challenge.key, SavedChallenge())
            best = max(old.medal, medal, key=medal_rank)
            new = old.model_copy(update={"medal": best, "setup": old.setup if setup is None else setup})
            return ChallengesFile(challenges=file.challenges | {challenge.key: new})

        self._store.change(change)
