"""Hot reload: applies saved plugin, car and setup files to a running race."""

from contextlib import suppress
from pathlib import Path

from racer.catalog.file_watch import Stamps, stamp_files, stamp_folder
from racer.files.errors import InputError
from racer.files.faults import Fault
from racer.session.live_tuning import LiveTuning

FOLDERS_AT_ONCE = 4
"""The number of plugins that one call of `find_changes` looks at, so that a call fits in a frame."""


class HotReload:
    """Watches the files that a race was built from. A broken file is reported and changes nothing."""

    def __init__(self, tuning: LiveTuning) -> None:
        self._tuning = tuning
        self._rival_files = [file for rival in tuning.config.rival_cars() for file in rival.files]
        self._stamps = tuning.config.catalog.stamps() | self._car_stamps()
        self._unchecked: list[Path] | None = None
        """The plugins' folders that the current search has yet to look at, or None between searches."""
        self._found: Stamps = {}
        self.has_changes = False
        """Whether a change has been found that `poll` has not applied yet."""

    def _car_stamps(self) -> Stamps:
        config = self._tuning.config
        files = list(self._rival_files)
        for car in (config.car, *config.other_players):
            with suppress(InputError):
                files.append(config.catalog.car_path(car))
        return stamp_files(files)

    def find_changes(self) -> bool:
        """Take one step of a search for changed files, and return whether the search has more.

        The last step sets `has_changes` if any watched file has changed on disk.
        """
        if self._unchecked is None:
            self._unchecked = self._tuning.config.catalog.folders()
            self._found = {}
        elif self._unchecked:
            for folder in self._unchecked[:FOLDERS_AT_ONCE]:
                self._found |= stamp_folder(folder)
            del self._unchecked[:FOLDERS_AT_ONCE]
        else:
            stamps = self._found | self._car_stamps()
            if self._tuning.setup_files_changed() or stamps != self._stamps:
                self.has_changes = True
            self._stamps = stamps
            self._unchecked = None
        return self._unchecked is not None

    def poll(self) -> bool:
        """Apply any watched file that has changed on disk. Return whether any file had changed."""
        self._unchecked = None
        while self.find_changes():
            pass
        if not self.has_changes:
            return False
        self.has_changes = False
        tuning = self._tuning
        race = tuning.session.race
        catalog = tuning.config.catalog
        race.open_faults.clear()
        try:
            catalog.reload()
            tuning.session.hooks = catalog.hooks
            for fault in catalog.faults:
                race.report(fault)
            tuning.rebuild()
        except InputError as error:
            race.report(Fault.caught(error.file.name if error.file else "the setup", error))
        return True
