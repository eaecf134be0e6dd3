"""Checks a user's plugin, car, level, setup or challenge by loading it and then running it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from racer.api import Frame, Overlay, PartSpec
from racer.api.specs import RACE_SLOTS
from racer.catalog.catalog import Catalog
from racer.catalog.document_kind import kind_of
from racer.catalog.plugins.discovery import FolderPlugin, named_folders
from racer.catalog.plugins.hook_runner import HookRunner
from racer.catalog.plugins.manifest import MANIFEST
from racer.catalog.plugins.part_declaration import spec_problem
from racer.catalog.setup_file import SetupFile
from racer.check.blank_canvas import BlankCanvas
from racer.check.challenge_trial import check_challenge
from racer.check.growing_state import growth_warnings
from racer.check.part_stress import sweep
from racer.check.race_part_trials import race_trials
from racer.check.shared_state import shared_state_warnings, snapshot
from racer.check.undeclared_channels import undeclared_channel_notes
from racer.check.unseeded_random import RandomWatch
from racer.files.errors import InputError
from racer.files.faults import PLUGIN_ERRORS, Fault
from racer.files.toml_document import TomlDocument
from racer.race.rules import Rules
from racer.session.race_config import RaceConfig
from racer.session.race_session import RaceSession
from racer.track.level import Level
from racer.track.level_schema import LEVEL_LISTS
from racer.vehicle.constants import TICK_HZ

T = TypeVar("T")

KINDS = ("plugin", "car", "level", "setup", "challenge")
TRIAL_S = 3
"""Length of the short race in which `racer check` tries out a user's content, in seconds."""
FRAME_INTERVAL_TICKS = 20
"""Number of ticks between the frames that are kept from a test race, to run overlays on afterwards."""


@dataclass
class CheckReport:
    """The result of a check: the items that passed, the faults, and warnings, which do not fail the check."""

    kind: str
    passed: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    warnings: list[Fault] = field(default_factory=list)

    @contextmanager
    def checking(self, what: str) -> Iterator[None]:
        """Record the item `what` as passed, unless the `with` block adds a fault or raises `InputError`."""
        before = len(self.faults)
        try:
            yield
        except InputError as error:
            self.faults.append(Fault.caught(what, error))
        if len(self.faults) == before:
            self.passed.append(what)


def inspect(path: Path, kind: str | None, car: str | None, plugins: Sequence[Path]) -> CheckReport:
    """Check the plugin, car, level, setup or challenge at `path`, and return a report.

    `kind` says which of these it is, or is None to detect that. `car` is the car to try a setup on. `plugins`
    are extra plugin paths to load.
    """
    if kind == "plugin" or path.is_dir() or path.name.lower() == MANIFEST:
        return _plugins(named_folders(path), plugins)
    catalog = Catalog(plugins)
    findings = CheckReport(kind or "file")
    try:
        document = TomlDocument.read(path, LEVEL_LISTS)
    except InputError as error:
        findings.faults.append(Fault.caught(path.name, error))
        return findings
    findings.kind = kind or kind_of(document)
    with findings.checking(f"{findings.kind} {path.stem}"):
        if findings.kind == "level":
            _trial(catalog, findings, level=Level(document))
        elif findings.kind == "challenge":
            check_challenge(catalog, path.absolute(), findings.faults, findings.warnings)
        elif findings.kind == "car":
            _trial(catalog, findings, car=str(path.absolute()))
        else:
            if not car:
                car = document.parse(SetupFile).car
                if car:
                    with document.at("car"):
                        catalog.car_path(car)
            _trial(catalog, findings, car=car, setups=[document])
    return findings


def trial_race(
    catalog: Catalog, car: str | None = None, level: Level | None = None, setups: Sequence[TomlDocument] = ()
) -> RaceSession:
    """Start and return a one-lap race for one car on autopilot, with no countdown."""
    level = level or catalog.level(catalog.default_level)
    return RaceConfig(
        catalog=catalog,
        level=level,
        car=car or catalog.default_car,
        rules=Rules(1, countdown_s=0.0),
        setups=setups,
    ).start()


def _trial(
    catalog: Catalog,
    findings: CheckReport,
    car: str | None = None,
    level: Level | None = None,
    setups: Sequence[TomlDocument] = (),
) -> list[Frame]:
    session = trial_race(catalog, car, level, setups)
    frames = []
    race = session.race
    for tick in range(TRIAL_S * TICK_HZ):
        session.step()
        if tick % FRAME_INTERVAL_TICKS == 0:
            frames.append(race.frame(race.player))
    findings.faults += [fault for fault in race.faults if fault not in (*catalog.faults, *findings.faults)]
    return frames


def _plugins(folders: list[Path], others: Sequence[Path]) -> CheckReport:
    findings = CheckReport("plugin")
    watch = RandomWatch("on loading", folders)
    try:
        catalog = watch.run(lambda: Catalog([*others, *folders]))
    except InputError as error:
        if not (error.file and any(map(error.file.is_relative_to, folders))):
            raise
        findings.faults.append(Fault.caught("duplicate", error))
        return findings
    findings.warnings += watch.warnings
    for folder in folders:
        plugin = catalog.plugins.get(folder)
        with findings.checking(f"plugin {folder.name}: its manifest and imports"):
            names = (folder.name, plugin and plugin.name)
            findings.faults += [
                f for f in catalog.faults if Path(f.file).is_relative_to(folder) or f.part in names
            ]
        if plugin:
            _plugin(catalog, plugin, findings)
    return findings


def _offered(plugin: FolderPlugin, hook: str, kind: type[T]) -> list[T]:
    """Call one plugin's implementations of `hook`, and return the items of type `kind` that they give.

    Errors are ignored here, because the catalog has already reported them.
    """
    own = HookRunner()
    plugin.register(own)
    return own.gather(hook, kind, lambda fault: None)


def _part(plugin: FolderPlugin, spec: PartSpec, findings: CheckReport) -> None:
    def load_again() -> PartSpec:
        parts = _offered(FolderPlugin(plugin.folder, plugin.manifest), "racer_parts", PartSpec)
        return next((part for part in parts if part.id == spec.id), spec)

    watch = RandomWatch(spec.id, [plugin.folder])
    before = snapshot(spec)
    published: set[str] = set()
    try:
        runs, faults = watch.run(lambda: sweep(spec, published))
        findings.warnings += watch.warnings
        if not faults:
            findings.warnings += shared_state_warnings(spec, before, load_again, bool(watch.warnings))
            findings.warnings += growth_warnings(spec)
            findings.warnings += undeclared_channel_notes(spec, published)
            findings.passed.append(f"part {spec.id}: {runs} cases of signals and parameters")
    except PLUGIN_ERRORS as error:
        # A part from a hook has no manifest, so its parameters and presets have not been validated.
        faults = [Fault.caught(f"the declaration of {spec.id}", error)]
    findings.faults += faults


def _race_part(catalog: Catalog, plugin: FolderPlugin, spec: PartSpec, findings: CheckReport) -> None:
    watch = RandomWatch(spec.id, [plugin.folder])
    with findings.checking(f"{spec.slot} {spec.id}: short races with each of its settings"):
        findings.faults += watch.run(lambda: race_trials(catalog, spec, findings.warnings))
    findings.warnings += watch.warnings


def _plugin(catalog: Catalog, plugin: FolderPlugin, findings: CheckReport) -> None:
    parts = _offered(plugin, "racer_parts", PartSpec)
    cars = _offered(plugin, "racer_cars", Path)
    levels = _offered(plugin, "racer_levels", Path)
    # An item from a hook may have no file in the plugin's folder, so its faults are matched by id.
    ids = {str(spec.id) for spec in parts}
    ids |= {path.stem.lower() for path in (*cars, *levels, *plugin.challenges())}
    findings.faults += [f for f in catalog.faults if f.part in ids and f not in findings.faults]
    for spec in parts:
        if spec_problem(spec):
            continue
        if spec.slot in RACE_SLOTS:
            _race_part(catalog, plugin, spec, findings)
        else:
            _part(plugin, spec, findings)
    for tyre in plugin.manifest.tyres:
        with findings.checking(f"tyre {tyre.id}"):
            _trial(catalog, findings, setups=[TomlDocument({"tyres": {"kind": tyre.id}})])
    for path in cars:
        with findings.checking(f"car {path.stem}"):
            _trial(catalog, findings, car=str(path))
    for path in levels:
        with findings.checking(f"level {path.stem}"):
            _trial(catalog, findings, level=Level.read(path))
    for path in plugin.challenges():
        with findings.checking(f"challenge {path.stem}"):
            check_challenge(catalog, path, findings.faults, findings.warnings)
    if plugin.hooks:
        with findings.checking(f"hooks of {plugin.name}"):
            _check_hooks(catalog, plugin, findings)


def _check_hooks(catalog: Catalog, plugin: FolderPlugin, findings: CheckReport) -> None:
    """Test a plugin's hooks in two short races, one with a car and one with a hover craft.

    The plugin's overlays are then run on the frames of each race. Faults are added to `findings`.
    """
    own = HookRunner()
    plugin.register(own)
    for car in (catalog.default_car, catalog.chassis_car):
        frames = _trial(catalog, findings, car)
        for overlay in own.gather("racer_overlays", Overlay, findings.faults.append):
            try:
                run_overlay(overlay, frames)
            except PLUGIN_ERRORS as error:
                fault = Fault.caught(f"{overlay.title}, with the car {car}", error, overlay.draw)
                findings.faults.append(fault)


def run_overlay(overlay: Overlay, frames: Sequence[Frame]) -> BlankCanvas:
    """Run an overlay on each frame in turn, with its default options. Return the last frame's canvas."""
    canvas = BlankCanvas()
    for frame in frames:
        canvas = BlankCanvas()
        if overlay.applies(frame):
            overlay.observe(frame)
            overlay.chosen = {name: words[0] for name, words in overlay.options(frame).items() if words}
            overlay.draw(canvas, frame)
    return canvas
