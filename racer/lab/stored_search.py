"""Stores the finished trials of a tuning search with Optuna, so that processes can share them."""

from collections.abc import Sequence
from uuid import uuid4

import optuna
from optuna.trial import FrozenTrial, TrialState

from racer.lab.optuna_storage import StorageLocation


class StoredSearch:
    """One study in an Optuna storage. `is_new` is true if this process created the study.

    If the storage has a study called `old_name`, the name that an earlier release gave the same search, that
    study is continued.

    A trial is written only when finished, so a killed process leaves no trial running. A trial's value is the
    mean of the metric, and its `results` attribute has the metric's value on each seed.
    """

    def __init__(
        self, location: StorageLocation, name: str, minimize: bool, old_name: str | None = None
    ) -> None:
        self._location = location
        self._process_id = uuid4().hex
        self._read_numbers: set[int] = set()
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        storage = location.open()
        with location.errors_reported():
            if old_name and old_name in optuna.get_all_study_names(storage):
                name = old_name
            self.name = name
            try:
                self._study = optuna.create_study(
                    storage=storage, study_name=name, direction="minimize" if minimize else "maximize"
                )
                self.is_new = True
            except optuna.exceptions.DuplicatedStudyError:
                self._study = optuna.load_study(storage=storage, study_name=name)
                self.is_new = False
            self.other_studies = len(storage.get_all_studies()) - 1

    def add(self, trial: FrozenTrial, results: Sequence[float]) -> None:
        """Store a trial that this process has finished. `results` has the metric's value on each seed."""
        trial.user_attrs = {"results": list(results), "process": self._process_id}
        with self._location.errors_reported():
            self._study.add_trial(trial)

    def read_new(self) -> list[tuple[FrozenTrial, list[float]]]:
        """Return the trials that other processes have finished since the last call, each with its results."""
        with self._location.errors_reported():
            finished = self._study.get_trials(deepcopy=False, states=[TrialState.COMPLETE])
        new = [
            (trial, trial.user_attrs["results"])
            for trial in finished
            if trial.number not in self._read_numbers
            and "results" in trial.user_attrs
            and trial.user_attrs.get("process") != self._process_id
        ]
        self._read_numbers.update(trial.number for trial, _ in new)
        return new
