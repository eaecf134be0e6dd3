"""Fills a user's folder with every kind of stored file, saved by the game's own code."""

import shutil
import tomllib
from datetime import date
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

import tomli_w

from racer.career.challenge_progress import ChallengeProgress
from racer.career.championship import Championships, Season, cups
from racer.career.rally import Rallies, Rally
from racer.career.records import Record, Records, record_key
from racer.career.score_records import ScoreRecord, ScoreRecords
from racer.career.scored_run import ScoredRun
from racer.catalog.catalog import Catalog
from racer.catalog.plugins.installer import install
from racer.catalog.resolve_car import resolve_car
from racer.catalog.saved_setups import save_setup
from racer.challenges.challenge import find_challenge
from racer.game.editor.saving.autosave import Autosave
from racer.game.editor.saving.source_file import SourceFile, digest_of
from racer.race.rules import Rules
from racer.replay.replay_file import read_replay
from racer.session.race_config import RaceConfig
from racer.session.regulations import STOCK
from racer.track.level_writer import save_level
from racer.vehicle.car_schema import BodySpec
from racer.vehicle.shipped_tyres import tyre_kinds
from tools.releases.commands import run, run_json
from tools.releases.comparison import Json
from tools.releases.reading import refuse, settings_store

HAND_WRITTEN = Path(__file__).with_name("user_files")
"""The folder of the files that a user would write by hand. They are copied as they are."""
TO_INSTALL = Path(__file__).with_name("plugin_to_install")
CONTENT = Path(__file__).with_name("saved_content.toml")
"""The TOML file that gives the content of each file that the game's code saves."""
SECTORS = 3


def fill_home(home: Path, release: str) -> list[str]:
    """Fill the folder `home`, which must be `RACER_HOME`. Return the ids of the handling test cars."""
    content = tomllib.loads(CONTENT.read_text(encoding="utf-8"))
    _copy_hand_written(home, release)
    cars = _write_cars(home, content["wheeled_car"], content["hover_car"])
    for name, level in content["levels"].items():
        save_level(home / "levels" / f"{name}.toml", level)
    settings_store(home).change(lambda settings: settings.changed(**content["settings"]))
    save_setup(**content["setup"])
    _save_drafts(content["new_draft"], content["levels"]["my_stage"])
    (home / "replays").mkdir()
    for name, flags in content["replays"].items():
        run_json("race", "--headless", *flags.split(), "--record", home / "replays" / f"{name}.replay")
    for record in content["records"]:
        _save_record(**record)
    for cup, season in content["seasons"].items():
        _save_season(cup, **season)
    for cup, rally in content["rallies"].items():
        Rallies(refuse).keep(cup, Rally.model_validate(rally))
    ScoreRecords(refuse).keep(ScoreRecord.model_validate(content["score"]), lowest_wins=False)
    _save_raced_score(**content["raced_score"])
    _save_search(home, content["search"])
    install(TO_INSTALL, replace=False)
    for name, saved in content["challenges"].items():
        ChallengeProgress(refuse, []).keep(find_challenge(Catalog(), name), **saved)
    return cars


def _copy_hand_written(home: Path, release: str) -> None:
    shutil.copytree(HAND_WRITTEN, home, dirs_exist_ok=True)
    # Each release's classes end in its name, so that no two classes in the repository share one.
    suffix = "".join(filter(str.isalnum, release))
    for template in list(home.rglob("*.in")):
        text = Template(template.read_text(encoding="utf-8")).substitute(release=suffix)
        template.with_suffix("").write_text(text, encoding="utf-8")
        template.unlink()


def _with_defaults(car: Json) -> Json:
    """Return the data of a car's file with every default value written out."""
    parts = {}
    for position, choice in car["parts"].items():
        defaults = {
            name: each["default"] for name, each in run_json("show", choice["part"])["params"].items()
        }
        parts[position] = choice | {"params": defaults | choice.get("params", {})}
    return {"format": 1, **car, "body": BodySpec(**car["body"]).model_dump(), "parts": parts}


def _write_cars(home: Path, wheeled: Json, hover: Json) -> list[str]:
    wheeled = _with_defaults(wheeled)
    cars = {f"my_{kind}": wheeled | {"tyres": wheeled["tyres"] | {"kind": kind}} for kind in tyre_kinds()}
    cars["my_hover"] = _with_defaults(hover)
    for name, car in cars.items():
        (home / "cars" / f"{name}.toml").write_text(tomli_w.dumps(car), encoding="utf-8")
    return list(cars)


def _save_drafts(new: Json, edited: Json) -> None:
    Autosave(refuse).write(new, SourceFile())
    # A draft of a saved level holds that level's full path. This one is made up.
    source = Path(r"C:\Users\Zoë\My levels\old stage.toml")
    Autosave(refuse).write(
        edited | {"name": "Old stage"}, SourceFile(source, digest_of("the old text"), True)
    )


def _save_record(level_id: str, car: str, car_class: str = STOCK) -> None:
    """Store an autopilot lap as a record. A time trial would refuse it, so the store is called directly."""
    with TemporaryDirectory() as name:
        file = Path(name) / "lap.replay"
        flags = ["--level", level_id, "--car", car, "--trial", "--laps", 1, "--record", file]
        (time,) = run_json("race", "--headless", *flags)["results"][0]["laps"]
        ghost = read_replay(file).lap(0, 0.0, time)
    catalog = Catalog()
    level = catalog.level(level_id)
    record = Record(
        **record_key(level, resolve_car(catalog, car, level.main_surface), car_class)._asdict(),
        time=time,
        splits=[*(time * sector / SECTORS for sector in range(1, SECTORS)), time],
        par=round(0.95 * time, 3),
        assists="sport",
        date=str(date.today()),
    )
    Records(refuse).keep(record, ghost)


def _save_raced_score(level: str, car: str, mode: str) -> None:
    """Race a scored mode on autopilot, and store the score as the game stores a player's."""
    catalog = Catalog()
    track = catalog.level(level)
    config = RaceConfig(catalog=catalog, level=track, car=car, rules=Rules(1), mode=mode)
    session = config.start()
    scored = ScoredRun(config, session.race.player.vehicle, ScoreRecords(refuse))
    session.run_to_end()
    scored.after_step(session.race, [])
    if not scored.improved:
        refuse(f"the {mode} race set no score")


def _save_search(home: Path, command: str) -> None:
    """Run a short search, and keep its trials in a journal file."""
    with TemporaryDirectory() as name:
        result = run(*command.split(), "--storage", home / "search.journal", "-o", Path(name) / "tuned.toml")
    if result.exit_code:
        refuse(result.stderr)


def _save_season(cup: str, skill: str, seed: int, rounds_run: int) -> None:
    offer = cups()[cup]
    rounds = []
    for level in offer.levels[:rounds_run]:
        flags = ["--car", offer.car, "--opponents", offer.opponents, "--skill", skill, "--seed", seed]
        results = run_json("race", "--headless", "--level", level, "--laps", 1, *flags)["results"]
        rounds.append([result["name"] for result in results if result["finished"]])
    season = Season(
        car=offer.car, skill=skill, seed=seed, opponents=offer.opponents, levels=offer.levels, rounds=rounds
    )
    Championships(refuse).keep(cup, season)
