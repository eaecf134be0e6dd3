"""Describes the names, signatures and constants of `racer.api`, `racer.sim` and `racer.testing`."""

import dataclasses
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from types import ModuleType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from racer import api, sim, testing
from tools.releases.comparison import Json, includes, parameters

PUBLIC = [getattr(module, name) for module in (api, sim, testing) for name in module.__all__]
SPECIAL_METHODS = ("__call__", "__getitem__", "__getattr__", "__contains__", "__iter__", "__len__")


def describe_module(module: ModuleType) -> Json:
    """Return a description of each name in a module's `__all__`."""
    return {name: describe_object(getattr(module, name)) for name in module.__all__}


def describe_object(value: Any) -> Json:
    """Return a description of a class, a function, a type alias or a constant."""
    if get_origin(value):
        return _typed(value)
    if inspect.isclass(value):
        return _class(value)
    if inspect.isfunction(value):
        return _function(value)
    return {"callable": True} if callable(value) else {"value": _value(value)}


def _class(cls: type) -> Json:
    # Inherited members count, since a member may move to a base class. Those of the standard library do not.
    ours = [base for base in cls.__mro__ if base.__module__.partition(".")[0] not in sys.stdlib_module_names]
    hints = get_type_hints(cls)
    members = {name: _typed(hint) for name, hint in hints.items() if not name.startswith("_")}
    for name in sorted({name for base in ours for name in vars(base)}):
        if name.startswith("_") and name not in SPECIAL_METHODS:
            continue
        member = inspect.getattr_static(cls, name)
        if isinstance(member, property):
            members[name] = _typed(get_type_hints(member.fget).get("return", Any))
        elif isinstance(member, cached_property):
            members[name] = _typed(get_type_hints(member.func).get("return", Any))
        elif inspect.isroutine(member) and callable(getattr(cls, name)):
            members[name] = _function(getattr(cls, name))
        elif not inspect.isdatadescriptor(member):
            members[name] = members.get(name, {}) | {"value": _value(member)}
    bases = (base for base in cls.__mro__[1:] if base in PUBLIC or base in (tuple, Mapping))
    described: Json = {"bases": includes(base.__name__ for base in bases), "members": members}
    if dataclasses.is_dataclass(cls):
        fields = [field for field in dataclasses.fields(cls) if not field.name.startswith("_")]
        described["fields"] = parameters(map(_field, fields))
        if cls.__hash__ is not None:
            described["hashable"] = True
    return described | _constructor(cls, hints)


def _field(field: dataclasses.Field[Any]) -> Json:
    described = {"name": field.name, "kind": "keyword_only" if field.kw_only else "positional_or_keyword"}
    if field.default_factory is not dataclasses.MISSING:
        return described | {"default": _value(field.default_factory())}
    return described | ({} if field.default is dataclasses.MISSING else {"default": _value(field.default)})


def _constructor(cls: Any, hints: Json) -> Json:
    """Describe a class's constructor.

    The result is empty for a protocol, for a generated dataclass constructor, and if it takes a private type.
    """
    generated = dataclasses.is_dataclass(cls) and vars(cls)["__dataclass_params__"].init
    if generated or getattr(cls, "_is_protocol", False):
        return {}
    hints = hints if issubclass(cls, tuple) else get_type_hints(cls.__init__)
    return {} if any(map(_is_private, hints.values())) else {"constructor": _parameters(cls, hints)}


def _function(function: Callable[..., Any]) -> Json:
    hints = get_type_hints(function)
    return {"parameters": _parameters(function, hints), "returns": _typed(hints.get("return", Any))}


def _parameters(function: Callable[..., Any], hints: Json) -> Json:
    listed = []
    for name, parameter in inspect.signature(function).parameters.items():
        if name != "self" and not name.startswith("_"):
            default = {} if parameter.default is parameter.empty else {"default": _value(parameter.default)}
            kind = parameter.kind.name.lower()
            listed.append({"name": name, "kind": kind, **default, **_typed(hints.get(name, Any))})
    return parameters(listed)


def _value(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        names = (field.name for field in dataclasses.fields(value) if not field.name.startswith("_"))
        return {name: _value(getattr(value, name)) for name in names}
    if isinstance(value, Mapping):
        return {key: _value(inner) for key, inner in value.items()}
    return [_value(inner) for inner in value] if isinstance(value, tuple | list | bytes) else value


def _typed(hint: Any) -> Json:
    """Describe a type so that a union or literal may gain members. `Any` and private types give `{}`."""
    return {} if hint is Any or _is_private(hint) else {"type": includes(_alternatives(hint))}


def _is_private(hint: Any) -> bool:
    inner = hint if isinstance(hint, list) else get_args(hint)
    if inner:
        return any(map(_is_private, inner))
    return inspect.isclass(hint) and hint.__module__.startswith("racer.") and hint not in PUBLIC


def _alternatives(hint: Any) -> Iterator[str]:
    """Yield the name of each member of a union, or of the type itself, leaving out module names."""
    origin = get_origin(hint)
    inner = get_args(hint)
    if origin in (Union, UnionType):
        for each in inner:
            yield from _alternatives(each)
    elif origin is Literal:
        yield from map(repr, inner)
    elif origin:
        yield origin.__name__ + _type_arguments(inner)
    elif isinstance(hint, list):
        yield _type_arguments(hint)
    elif hint is ...:
        yield "..."
    else:
        yield getattr(hint, "__name__", str(hint))


def _type_arguments(hints: Iterable[Any]) -> str:
    """Return the names of some types in square brackets, such as `[str, float | int]`."""
    names = (" | ".join(sorted(_alternatives(hint))) for hint in hints)
    return f"[{', '.join(names)}]"
