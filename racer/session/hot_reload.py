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

    def _content_stamps(self) -> Stamps:
        config = self._tuning.config
        files = list(self._rival_files)
        for car in (config.car, *config.other_players):
            with suppress(InputError):
                files.append(config.catalog.car_path(car))
        return config.catalog.stamps() | stamp_files(files)

    def poll(self) -> bool:
        """Apply any watched file that has changed on disk. Return whether any file had changed."""
        tuning = self._tuning
        stamps = self._content_stamps()
        if not tuning.setup_files_changed() and stamps == self._stamps:
            return False
        self._stamps = stamps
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
