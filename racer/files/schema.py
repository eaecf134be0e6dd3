"""The pydantic base model for the game's TOML files, and readable messages for validation errors."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from racer.files.errors import InputError, printable, quote, unknown_name_message
from racer.files.toml_lines import KeyPath

Model = TypeVar("Model", bound="Schema")

Text = Annotated[str, AfterValidator(lambda text: printable(" ".join(text.split())))]
"""The type of a free text field. The value is joined into one line and made safe to print."""
Lowered = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
Name = Annotated[str, Lowered]
"""The type of an id field. The value may be in any letter case, and is converted to lower case."""
Whole = Annotated[int, BeforeValidator(lambda n: int(n) if isinstance(n, float) and n.is_integer() else n)]
"""The type of an integer field that also accepts a whole float, such as 3.0."""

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
    """The error for data that does not fit its schema. `path` is the key path of the bad value."""

    def __init__(self, problem: str, path: KeyPath) -> None:
        super().__init__(problem, key=key_name(path))
        self.path = path


def key_name(path: KeyPath) -> str:
    """Format a key path for people, as in `props[2].kind`. List items count from 1."""
    return "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".")


def field_range(model: type[BaseModel], name: str) -> tuple[float, float] | None:
    """Return the minimum and maximum of the number field `name`, or None unless it declares both."""
    field = model.model_fields[name]
    rules = list(field.metadata)
    for option in get_args(field.annotation):
        rules += [rule for extra in get_args(option)[1:] for rule in getattr(extra, "metadata", ())]
    lows = [rule.ge for rule in rules if hasattr(rule, "ge")]
    highs = [rule.le for rule in rules if hasattr(rule, "le")]
    return (lows[0], highs[0]) if lows and highs else None


def validate(model: type[Model], data: Mapping[str, Any]) -> Model:
    """Return `data` as an instance of `model`, or raise `SchemaError` for the first problem."""
    try:
        return model.model_validate(data)
    except ValidationError as failure:
        # A misspelt key gives both an unknown-key and a missing-key error. The first is more useful.
        error = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
        path = tuple(step for step in error["loc"] if step != "[key]")
        raise SchemaError(_explain(model, path, error), path) from None


def too_many_items(limit: int) -> str:
    """Return the error message for a list that has more than `limit` items."""
    return f"has more than the limit of {limit} items"


def _explain(root: type[BaseModel], path: KeyPath, error: Mapping[str, Any]) -> str:
    kind = error["type"]
    given = error["input"]
    context = error.get("ctx", {})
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
        return too_many_items(context["max_length"])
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
    for inner in get_args(annotation):
        if model := _model_in(inner):
            return model
    return None
