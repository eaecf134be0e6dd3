"""Writes docs/reference/parameters.md from the manifests, and api.md beside it from the API's docstrings."""

import ast
import inspect
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from racer import api, sim, testing
from racer.catalog.catalog import Catalog
from racer.catalog.setup_file import CAR_KEYS
from racer.check import blank_canvas
from racer.cli.printing import shown
from racer.cli.show import allowed, meaning, shown_value
from racer.files.schema import field_range
from racer.vehicle.car_schema import BodySpec, TyreSpec

REFERENCE = Path(__file__).resolve().parent.parent / "docs" / "reference"
_SECTIONS = {
    "Parts": ("parts", "chassis"),
    "Signals": ("signals", "hull", "controls"),
    "Commands": ("commands",),
    "Curves and arithmetic": (
        "curves",
        "data_file",
    ),
    "Drivers and modes": ("driver", "road", "mode"),
    "Hooks": ("hooks", "sink"),
    "Frames and drawing": ("frame", "overlay", "canvas"),
    "Declarations": ("specs",),
}


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """Return the lines of a Markdown table, or no lines if `rows` is empty."""
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]
    return [f"| {' | '.join(columns)} |", "|---" * len(columns) + "|", *lines, ""] if lines else []


def parameters() -> str:
    """Return the Markdown page of every shipped part's parameters, and of a car's own figures."""
    lines = [
        "# Parameters",
        "",
        "Written by `tools/reference.py` from the manifests. `racer show PART` prints the same.",
        "",
    ]
    for spec in sorted(Catalog(shipped_only=True).parts.values(), key=lambda spec: (spec.slot, spec.id)):
        lines += [
            f"## {spec.id}",
            "",
            f"{spec.description} Fits {', '.join(f'`{p}`' for p in spec.fits)}.",
            "",
        ]
        params = ((f"`{n}`", shown_value(p.default), allowed(p), meaning(p)) for n, p in spec.params.items())
        lines += table(("Parameter", "Default", "Range", "Meaning"), params)
        presets = (
            (f"`{name}`", ", ".join(f"{key} = {shown_value(value)}" for key, value in values.items()))
            for name, values in spec.presets.items()
        )
        lines += table(("Preset", "Values"), presets)
        lines += table(
            ("Channel", "Unit", "Meaning"), ((f"`{n}`", c.unit, c.help) for n, c in spec.channels.items())
        )
    lines += ["## A car's own figures", "", "In a car or a setup, or as `--set car.KEY=VALUE`.", ""]
    rows = []
    for key, (section, name) in CAR_KEYS.items():
        model = BodySpec if section == "body" else TyreSpec
        field = model.model_fields[name]
        limits = field_range(model, name)
        span = f"{limits[0]:g} to {limits[1]:g}" if limits else "see [cars](../cars.md#tyres)"
        rows.append((f"`{key}`", f"`{section}.{name}`", shown(field.default), span, field.description or ""))
    return "\n".join(lines + table(("Key", "In a file", "Default", "Range", "Meaning"), rows))


def _attributes(body: list[ast.stmt]) -> Iterator[tuple[str, str, str]]:
    """Yield a table row of the name, type and docstring of each documented attribute in `body`."""
    for node, after in pairwise(body):
        if not (isinstance(after, ast.Expr) and isinstance(after.value, ast.Constant)):
            continue
        docstring = " ".join(str(after.value.value).split())
        if isinstance(node, ast.Assign):
            yield f"`{ast.unparse(node.targets[0])}`", "", docstring
        elif isinstance(node, ast.AnnAssign):
            kind = ast.unparse(node.annotation)
            if kind == "TypeAlias" and node.value:
                kind = ast.unparse(node.value)
            yield f"`{ast.unparse(node.target)}`", f"`{kind}`", docstring


def _function(node: ast.FunctionDef) -> list[str]:
    arguments = ast.unparse(node.args).removeprefix("self").removeprefix(", ")
    returns = ast.unparse(node.returns).strip("'") if node.returns else "None"
    is_property = any(ast.unparse(decorator).endswith("property") for decorator in node.decorator_list)
    head = f"{node.name}: {returns}" if is_property else f"{node.name}({arguments}) -> {returns}"
    return [f"- `{head}`", f"  {' '.join((ast.get_docstring(node) or '').split())}", ""]


def _module(path: Path, public: Sequence[str], members: bool = True) -> list[str]:
    """Return the Markdown lines for the `public` names in a source file, and their methods if `members`."""
    body = ast.parse(path.read_text(encoding="utf-8")).body
    lines = table(
        ("Name", "Type", "Meaning"), (row for row in _attributes(body) if row[0].strip("`") in public)
    )
    for node in body:
        if isinstance(node, ast.FunctionDef) and node.name in public:
            lines += _function(node)
    for node in body:
        if isinstance(node, ast.ClassDef) and node.name in public:
            lines += [f"### {node.name}", "", ast.get_docstring(node) or "", ""]
            lines += table(("Field", "Type", "Meaning"), _attributes(node.body))
            methods = [member for member in node.body if isinstance(member, ast.FunctionDef)]
            for method in methods:
                if members and not method.name.startswith("_") and ast.get_docstring(method):
                    lines += _function(method)
    return lines


def api_page() -> str:
    """Return the Markdown page of everything in `racer.api`, `racer.testing` and `racer.sim`."""
    lines = [
        "# API and hooks",
        "",
        "Written by `tools/reference.py` from the docstrings. Import all of it from `racer.api`.",
        "",
    ]
    for title, modules in _SECTIONS.items():
        lines += [f"## {title}", ""]
        for module in modules:
            lines += _module(Path(inspect.getfile(api)).with_name(f"{module}.py"), [*api.__all__, "Hooks"])
    lines += ["## Testing", "", "Import these from `racer.testing`.", ""]
    lines += _module(Path(inspect.getfile(testing)), testing.__all__)
    for result in (testing.Run, testing.Rerun, testing.Divergence):
        lines += _module(Path(inspect.getfile(result)), testing.__all__)
    lines += _module(Path(inspect.getfile(blank_canvas)), testing.__all__, members=False)
    lines += ["## Simulating", "", "Import these from `racer.sim`. [Simulation](../sim.md) has examples.", ""]
    return "\n".join(lines + _module(Path(inspect.getfile(sim)), sim.__all__))


PAGES = {"parameters.md": parameters, "api.md": api_page}

if __name__ == "__main__":
    for name, write in PAGES.items():
        (REFERENCE / name).write_text(write(), encoding="utf-8", newline="\n")
