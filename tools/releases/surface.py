"""Describes the public surface, which is everything that a user's program may rely on, in sections."""

import inspect
import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel

from racer import api, sim, testing
from racer.api.hooks import Hooks
from racer.catalog.catalog import Catalog
from racer.catalog.param_validation import plain
from racer.catalog.plugins.manifest import _ManifestFile
from racer.lab.experiment import MANOEUVRES
from racer.track.surfaces import surfaces
from tools.releases.commands import describe_commands, describe_output, run_json, temporary_home
from tools.releases.comparison import Json, includes, limits, parameters
from tools.releases.folder import ReleaseFolder, as_json
from tools.releases.python_api import describe_module

PINNED_IF_SET = ("x_label", "y_label", "live", "dial")
"""Fields of a `ParamSpec` that are recorded if set. Labels count, since a curve's file may use them."""


def _hooks(release: ReleaseFolder) -> Json:
    """Describe each hook's arguments. More may be added, since pluggy passes only those a plugin names."""
    hooks = ((name, hook) for name, hook in inspect.getmembers(Hooks) if name.startswith("racer_"))
    return {name: includes(list(inspect.signature(hook).parameters)[1:]) for name, hook in hooks}


def _event_kinds(release: ReleaseFolder) -> Json:
    """Describe the kinds of event that the release's user-made plugin receives in real races."""
    kinds: set[str] = set()
    with temporary_home(release):
        for line in release.read("inputs")["event_races"]:
            run_json(*line.split(), "--sink", "my_log=log.json")
            kinds.update(json.loads(Path("log.json").read_text(encoding="utf-8"))["events"])
    return includes(kinds)


def _schema_keys(model: type[BaseModel], path: str) -> Json:
    keys: list[Json] = []
    inner_tables: Json = {}
    for name, field in sorted(model.model_fields.items(), key=lambda item: item[1].alias or item[0]):
        key = field.alias or name
        default = {} if field.is_required() else {"default": field.get_default(call_default_factory=True)}
        keys.append({"name": key, "kind": "keyword_only", **default})
        for inner in get_args(field.annotation):
            if inspect.isclass(inner) and not get_args(inner) and issubclass(inner, BaseModel):
                inner_tables |= _schema_keys(inner, f"{path}.{key}")
    return {path: parameters(keys), **inner_tables}


def _outputs(release: ReleaseFolder) -> Json:
    inputs = release.read("inputs")
    with temporary_home(release):
        for name, text in inputs["files"].items():
            Path(name).write_text(text, encoding="utf-8")
        return {line: describe_output(line) for line in inputs["commands"]}


def _ids(kind: str) -> list[str]:
    return [row["id"] for row in run_json("list", kind)]


def _all_ids(release: ReleaseFolder) -> Json:
    listed = {
        kind: includes(_ids(kind)) for kind in ("parts", "tyres", "cars", "levels", "modes", "challenges")
    }
    return listed | {"surfaces": includes(surfaces())}


def _channels(release: ReleaseFolder) -> Json:
    frames = {car: testing.drive(0.1, car=car, throttle=1)[-1] for car in _ids("cars")}
    return {
        car: {"channels": includes(frame), "labels": includes(frame.labels)} for car, frame in frames.items()
    }


def _manoeuvres(release: ReleaseFolder) -> Json:
    return {
        name: {
            "conditions": includes(manoeuvre.takes),
            "first_metric": manoeuvre.metrics[0].name,
            "metrics": {metric.name: metric.unit for metric in manoeuvre.metrics},
        }
        for name, manoeuvre in MANOEUVRES.items()
    }


def _parts(release: ReleaseFolder) -> Json:
    return {name: _part(spec) for name, spec in Catalog(shipped_only=True).parts.items()}


def _part(spec: api.PartSpec) -> Json:
    defaults = {name: param.default for name, param in spec.params.items()}
    return {
        "slot": spec.slot,
        "positions": includes(spec.fits),
        "params": {name: _parameter(param) for name, param in spec.params.items()},
        # With the defaults filled in, a preset cannot start to set a parameter that it left alone.
        "presets": {
            preset: {name: plain(value) for name, value in {**defaults, **values}.items()}
            for preset, values in spec.presets.items()
        },
        "channels": {name: channel.unit for name, channel in spec.channels.items()},
    }


def _parameter(param: api.ParamSpec) -> Json:
    described = {"kind": param.kind, "default": plain(param.default), "integer": param.integer}
    if param.kind == "choice":
        described["choices"] = includes(param.choices)
    elif param.kind != "switch":
        described["range"] = limits(param.min, param.max)
    return described | {key: getattr(param, key) for key in PINNED_IF_SET if getattr(param, key)}


def describe_law(case: Json, sequences: list[list[Json]]) -> Json:
    """Run a part on sequences of signals. Return each command field, mode and channel after every step.

    `case` is the arguments of `racer.testing.fit`, and each step has `seconds` and the signals. The part is
    fitted anew for each sequence.
    """
    rows = []
    for sequence in sequences:
        bench = testing.fit(**case)
        for step in sequence:
            signals = {name: value for name, value in step.items() if name != "seconds"}
            command = asdict(bench.run(step["seconds"], signals))
            published = {f"channel {name}": value for name, value in bench.part.published.items()}
            rows.append({**command, "mode": bench.part.mode, **published})
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: _shortened([row.get(name) for row in rows]) for name in names}


def _shortened(values: list[Any]) -> Any:
    return {"always": values[0]} if all(value == values[0] for value in values) else values


def _laws(release: ReleaseFolder) -> Json:
    inputs = release.read("inputs")
    return {name: describe_law(case, inputs["signals"]) for name, case in inputs["laws"].items()}


SECTIONS: dict[str, Callable[[ReleaseFolder], Json]] = {
    "racer.api": lambda release: describe_module(api),
    "racer.testing": lambda release: describe_module(testing),
    "racer.sim": lambda release: describe_module(sim),
    "hooks": _hooks,
    "event_kinds": _event_kinds,
    "manifest": lambda release: _schema_keys(_ManifestFile, "plugin"),
    "commands": lambda release: describe_commands(),
    "json": _outputs,
    "ids": _all_ids,
    "channels": _channels,
    "manoeuvres": _manoeuvres,
    "parts": _parts,
    "laws": _laws,
}


def describe_section(name: str, release: ReleaseFolder) -> Json:
    """Describe one section of the current public surface. Anything that is run uses `release`'s inputs."""
    with temporary_home():
        section: Json = as_json(SECTIONS[name](release))
    return section
