"""The comparison fails for what would break a user's program, and passes what would not."""

from dataclasses import field, make_dataclass

import click
import pytest

from racer import api
from tools.releases.commands import describe_commands, key_paths
from tools.releases.comparison import differences, includes, limits
from tools.releases.folder import as_json
from tools.releases.python_api import describe_object
from tools.releases.surface import describe_law, describe_section


def released_function(a, b=1, *, c=2, d=3):
    """The signature that the others are compared with."""


@pytest.mark.parametrize(
    ("today", "told"),
    [
        (lambda a, b=1, e=0, *, c=2, f=0, d=3: 0, []),
        (lambda a=0, b=1, c=2, d=3, **more: 0, []),
        (lambda a, b=1, *, c=2: 0, ["/d is gone"]),
        (lambda x, b=1, *, c=2, d=3: 0, ["/a is gone", "/x is new and required"]),
        (lambda a, e=0, b=1, *, c=2, d=3: 0, ["/b has moved"]),
        (lambda a, b=1, *, d=3, c=2: 0, [" is in another order"]),
        (lambda a, b, *, c=2, d=3: 0, ["/b/default is gone"]),
        (lambda a, b=5, *, c=2, d=3: 0, ["/b/default was 1, and is 5"]),
        (lambda a, b=1, *, c=2, d=3, e: 0, ["/e is new and required"]),
        (lambda a, *, b=1, c=2, d=3: 0, ["/b/kind was 'positional_or_keyword', and is 'keyword_only'"]),
    ],
)
def test_a_signature_may_gain_only_optional_parameters(today, told):
    before, now = (describe_object(function)["parameters"] for function in (released_function, today))
    assert differences(before, now) == told


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ([("a", float), ("b", int | None, 1), ("c", int, 0)], []),
        ([("a", float)], ["/members/b is gone", "/fields/b is gone"]),
        ([("a", float), ("b", int, 1), ("c", int, field(kw_only=True))], ["/fields/c is new and required"]),
        ([("a", str), ("b", int, 1)], ["/members/a/type/float is gone"]),
    ],
)
def test_a_dataclass_may_gain_only_optional_fields(fields, told):
    released = make_dataclass("Before", [("a", float), ("b", int, 1)], slots=True)
    today = make_dataclass("After", fields, slots=True)
    assert differences(describe_object(released), describe_object(today)) == told


@pytest.mark.parametrize(
    ("released", "allowed", "refused"),
    [
        (includes("ab"), includes("abc"), includes("ac")),
        (limits(0, 1), limits(-1, 2), limits(0.1, 2)),
        (limits(0, 1), limits(None, None), limits(0, 0.9)),
        (limits(0, None), limits(-1, None), limits(0, 99)),
        ({"a": 1}, {"a": 1.0, "b": 2}, {"b": 1}),
        ([1, 2], [1, 2 + 1e-7], [1, 2 + 1e-5]),
        ([1, 2], [1, 2], [1, 2, 3]),
        (True, True, 1),
    ],
)
def test_each_rule_allows_one_change_and_refuses_another(released, allowed, refused):
    assert differences(released, allowed) == []
    assert len(differences(released, refused)) == 1


def test_a_lost_flag_choice_or_json_key_is_noticed():
    def command(flags, choices):
        return describe_commands(
            click.Command("go", params=[click.Option(flags, type=click.Choice(choices))])
        )

    assert differences(command(["-s", "--skill"], ["easy", "hard"]), command(["--skill"], ["easy"])) == [
        "/racer/flags/-s is gone",
        "/racer/flags/--skill/choices/hard is gone",
    ]
    before, now = (includes(key_paths({"results": [{key: 1}]})) for key in ("time", "time_s"))
    assert differences(before, now) == ["/.results[].time is gone"]


def test_a_name_or_a_method_taken_from_the_real_api_is_noticed(release, monkeypatch):
    monkeypatch.setattr(api, "__all__", [name for name in api.__all__ if name != "clamp"])
    monkeypatch.delattr(api.Overlay, "observe")
    found = differences(release.read("surface")["racer.api"], describe_section("racer.api", release))
    assert sorted(found) == ["/Overlay/members/observe is gone", "/clamp is gone"]


def test_a_changed_law_is_noticed(release):
    inputs = release.read("inputs")
    changed = describe_law(inputs["laws"]["wrc_active"] | {"params": {"min_lock": 0.9}}, inputs["signals"])
    found = differences(release.read("surface")["laws"]["wrc_active"], as_json(changed))
    assert any(line.startswith("/capacity_nm") for line in found)


@pytest.mark.parametrize(
    ("today", "kept"), [("list[a | b | c]", True), ("list[a | b]", False), ("set[a | c]", False)]
)
def test_an_inner_union_may_only_gain_members(today, kept):
    assert (differences(includes(["list[a | c]"]), includes([today])) == []) == kept
