"""The player's best medal and last setup in each challenge."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field

from racer.catalog.plugins.found_plugins import FoundPlugin
from racer.challenges.challenge import Challenge, SetupData
from racer.files.folders import home_folder
from racer.files.schema import Schema
from racer.files.user_store import Report, Store
from racer.session.medal_order import medal_rank


class SavedChallenge(Schema):
    """The player's best medal and last setup in one challenge."""

    medal: Literal["bronze", "silver", "gold"] | None = None
    setup: dict[str, Any] = Field({})

    def updated(self, medal: str | None, setup: SetupData | None) -> "SavedChallenge":
        """Return a copy with the better of the two medals, and with `setup` if one is given."""
        best = max(self.medal, medal, key=medal_rank)
        return self.model_copy(update={"medal": best, "setup": self.setup if setup is None else setup})


class ChallengesFile(Schema):
    """The schema of `challenges.toml`. Each challenge is stored under its `Challenge.key`."""

    challenges: dict[str, SavedChallenge] = Field({})


class ChallengeProgress:
    """The player's saved best medal and last car setup for each challenge.

    `plugins` lists the installed plugins. It is used to update entries that were saved under a plugin's
    folder name.
    """

    def __init__(self, report: Report, plugins: Sequence[FoundPlugin]) -> None:
        self.store = Store(home_folder() / "challenges.toml", ChallengesFile, report)
        self._rename_folder_keys(plugins)

    def _rename_folder_keys(self, plugins: Sequence[FoundPlugin]) -> None:
        """Rename saved challenge keys from `FOLDER/challenge` to `PLUGIN_KEY/challenge`.

        FOLDER is the name of a plugin's folder, and PLUGIN_KEY is that plugin's `FoundPlugin.key`.
        """
        keys = {plugin.key for plugin in plugins}
        renamed = {plugin.folder.name: plugin.key for plugin in plugins if plugin.folder.name not in keys}

        def new_key(key: str) -> str:
            folder, slash, name = key.rpartition("/")
            return f"{renamed.get(folder, folder)}{slash}{name}"

        def change(file: ChallengesFile) -> ChallengesFile:
            moved: dict[str, SavedChallenge] = {}
            for key, saved in file.challenges.items():
                other = moved.get(new_key(key), SavedChallenge())
                moved[new_key(key)] = other.updated(saved.medal, saved.setup or None)
            return ChallengesFile(challenges=moved)

        if any(new_key(key) != key for key in self.store.value.challenges):
            self.store.change(change)

    def _saved(self, challenge: Challenge) -> SavedChallenge:
        return self.store.value.challenges.get(challenge.key, SavedChallenge())

    def medal(self, challenge: Challenge) -> str:
        """Return the best medal that the player has won in a challenge, or "" for none."""
        return self._saved(challenge).medal or ""

    @property
    def medals(self) -> dict[str, str]:
        """The best medal won in each challenge, by challenge key. Challenges with no medal are left out."""
        return {key: saved.medal for key, saved in self.store.value.challenges.items() if saved.medal}

    def setup(self, challenge: Challenge) -> SetupData:
        """Return the setup that the player last used in a challenge. The setup has not been validated."""
        return self._saved(challenge).setup

    def keep(self, challenge: Challenge, medal: str | None = None, setup: SetupData | None = None) -> None:
        """Store `medal` if it is the player's best in the challenge, and store `setup` if it is given."""

        def change(file: ChallengesFile) -> ChallengesFile:
            old = file.challenges.get(challenge.key, SavedChallenge())
            return ChallengesFile(challenges=file.challenges | {challenge.key: old.updated(medal, setup)})

        self.store.change(change)
