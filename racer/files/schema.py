"""The base of every file's schema, and readable messages for pydantic's errors."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from racer.files.errors import InputError, printable, quote, unknown_name_message
from racer.files.toml_lines import KeyPath

Model = TypeVar("Model", bound="Schema")

Text = Annotated[str, AfterValidator(lambda text: printable(" ".join(text.split())))]
"""A user's text, on one line and safe to print."""
Lowered = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
Name = Annotated[str, Lowered]
"""The id of something, in any letter case."""
Whole = Annotated[int, BeforeValidator(lambda n: int(n) if isinstance(n, float) and n.is_integer() else n)]

_EXPECTED = {
    "float_type": "a number",
    "finite_number": "a finite number",
    "int_type": "a whole number",
    "bool_type": "true or false",
    "string_type": "text in quotes",
    "list_type": "a list in [ ]",
    "dict_type": "a table",
    "model_type": "a table",
}
_RANGE_ERRORS = ("greater_than_equal", "less_than_equal")


class Schema(BaseModel):
    """The base model for a TOML table. Keys ignore letter case; unknown keys, `nan` and `inf` are refused."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _lower_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        lowered = {key.lower(): value for key, value in data.items()}
        if len(lowered) < len(data):
            counts = Counter(key.lower() for key in data)
            twice = next(key for key in data if counts[key.lower()] > 1)
            raise ValueError(f"{quote(twice)} is given twice, in different letter case")
        return lowered


class SchemaError(InputError):
    """The error for data that does not fit its schema, at `path`."""

    def __init__(self, problem: str, path: KeyPath) -> None:
        super().__init__(problem, key=key_name(path))
        self.path = path


def key_name(path: KeyPath) -> str:
    """`path` as a person reads it. Items count from 1."""
    return "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".")


def field_range(model: type[BaseModel], name: str) -> tuple[float, float] | None:
    """The declared limits of a number field."""
    field = model.model_fields[name]
    rules = list(field.metadata)
    for option in get_args(field.annotation):
        rules += [rule for extra in get_args(option)[1:] for rule in getattr(extra, "metadata", ())]
    lows = [rule.ge for rule in rules if hasattr(rule, "ge")]
    highs = [rule.le for rule in rules if hasattr(rule, "le")]
    return (lows[0], highs[0]) if lows and highs else None


def validate(model: type[Model], data: Mapping[str, Any]) -> Model:
    """`data` as a `model`, or a `SchemaError` for the first thing wrong with it."""
    try:
        return model.model_validate(data)
    except ValidationError as failure:
        # A misspelt key is also a missing one, and the misspelling is the more useful of the two.
        error = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
        path = tuple(step for step in error["loc"] if step != "[key]")
        raise SchemaError(_explain(model, path, error), path) from None


def _explain(root: type[BaseModel], path: KeyPath, error: Mapping[str, Any]) -> str:
    kind, given, context = error["type"], error["input"], error.get("ctx", {})
    table = _table_holding(root, path)
    if kind == "extra_forbidden":
        keys = (field.alias or name for name, field in table.model_fields.items())
        return unknown_name_message("key", str(path[-1]), keys)
    if kind == "missing":
        return "this key is required"
    if kind in _RANGE_ERRORS and path[-1] in table.model_fields:
        limits = field_range(table, str(path[-1]))
        if limits:
            return f"{quote(given)} is outside the range {limits[0]:g} to {limits[1]:g}"
    if kind in _EXPECTED:
        return f"expected {_EXPECTED[kind]}, not {quote(given)}"
    if kind == "literal_error":
        return f"expected {context['expected']}, not {quote(given)}"
    if kind == "too_short":
        return f"needs at least {context['min_length']} items, and has {context['actual_length']}"
    if kind == "too_long":
        return f"has more than the limit of {context['max_length']} items"
    message: str = error["msg"].removeprefix("Value error, ")
    return message[0].lower() + message[1:]


def _table_holding(model: type[BaseModel], path: KeyPath) -> type[BaseModel]:
    for step in path[:-1]:
        if step in model.model_fields:
            model = _model_in(model.model_fields[str(step)].annotation) or model
    return model


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next((found for inner in get_args(annotation) if (found := _model_in(inner))), None)
