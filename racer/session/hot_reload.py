"""Hot reload: applies saved plugin, car and setup files to a running race."""

from contextlib import suppress

from racer.catalog.file_watch import Stamps, stamp_files
from racer.files.errors import InputError
from racer.files.faults import Fault
from racer.session.live_tuning import LiveTuning


class HotReload:
    """Watches the files that a race was built from. A broken file is reported and changes nothing."""

    def __init__(self, tuning: LiveTuning) -> None:
        self._tuning = tuning
        self._rival_files = [file for rival in tuning.config.rival_cars() for file in rival.files]
        self._stamps = self._content_stamps()
        self.has_changes = False
        """Whether a change has been found that `poll` has not applied yet."""

    def _content_stamps(self) -> Stamps:
        config = self._tuning.config
        files = list(self._rival_files)
        for car in (config.car, *config.other_players):
            with suppress(InputError):
                files.append(config.catalog.car_path(car))
        return config.catalog.stamps() | stamp_files(files)

    def find_changes(self) -> None:
        """Set `has_changes` if any watched file has changed on disk."""
        stamps = self._content_stamps()
        if self._tuning.setup_files_changed() or stamps != self._stamps:
            self.has_changes = True
        self._stamps = stamps

    def poll(self) -> bool:
        """Apply any watched file that has changed on disk. Return whether any file had changed."""
        self.find_changes()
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
