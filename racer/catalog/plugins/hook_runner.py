"""Calls hook implementations one at a time, since one exception would abort a whole pluggy call."""

from collections import Counter
from collections.abc import Callable, Iterable
from time import perf_counter
from types import ModuleType
from typing import Any, TypeVar

import pluggy

from racer.api.hooks import PROJECT, Hooks
from racer.files.errors import unknown_name_message
from racer.files.faults import PLUGIN_ERRORS, Fault

T = TypeVar("T")

HOOK_NAMES = [name for name in vars(Hooks) if name.startswith(PROJECT)]


class HookRunner:
    """A pluggy registry that isolates failures: an implementation that fails is reported and then skipped."""

    def __init__(self) -> None:
        self._registry = pluggy.PluginManager(PROJECT)
        self._registry.add_hookspecs(Hooks)
        self._owners: dict[str, str] = {}
        self.spent_us: Counter[str] = Counter()
        """Microseconds spent in each plugin's hooks, by the plugin's name."""
        self._failed: set[pluggy.HookImpl] = set()

    def register(self, plugin: object, owner: str) -> None:
        """Add the `@hookimpl` functions of `plugin`. Their errors are reported under the name `owner`."""
        # pluggy is slow to inspect each attribute, so it is given a module that has only the hooks.
        hooks = ModuleType(owner)
        for name in dir(plugin):
            options = None if name.startswith("__") else self._registry.parse_hookimpl_opts(plugin, name)
            if options is None:
                continue
            hook = options.get("specname") or name
            if hook not in HOOK_NAMES and not options.get("optionalhook"):
                raise ValueError(unknown_name_message("hook", hook, HOOK_NAMES))
            if options.get("wrapper") or options.get("hookwrapper"):
                raise ValueError(f"{name} is a wrapper, but each hook implementation is called on its own")
            setattr(hooks, name, getattr(plugin, name))
        key = f"{owner} #{len(self._owners)}"
        self._owners[key] = owner
        self._registry.register(hooks, key)

    def gather(self, hook: str, kind: type[T], report: Callable[[Fault], None], **given: Any) -> list[T]:
        """Call each implementation of `hook` with the `given` arguments, and return all the items returned.

        Items are in the order of registration, and must be of type `kind`. Errors are passed to `report`.
        """
        found: list[T] = []

        def keep(returned: Iterable[object] | None) -> None:
            items = [returned] if isinstance(returned, kind) else list(returned or ())
            for item in items:
                if not isinstance(item, kind):
                    raise TypeError(
                        f"{hook} must return a list of {kind.__name__}, not of {type(item).__name__}"
                    )
                found.append(item)

        self._call(hook, report, given, keep)
        return found

    def notify(self, hook: str, report: Callable[[Fault], None], **given: Any) -> None:
        """Call each implementation of `hook` with the `given` arguments. Errors are passed to `report`."""
        self._call(hook, report, given, lambda returned: None)

    def _call(
        self, hook: str, report: Callable[[Fault], None], given: dict[str, Any], keep: Callable[[Any], None]
    ) -> None:
        for implementation in getattr(self._registry.hook, hook).get_hookimpls():
            if implementation in self._failed:
                continue
            owner = self._owners[implementation.plugin_name]
            began = perf_counter()
            try:
                keep(implementation.function(*(given[name] for name in implementation.argnames)))
            except PLUGIN_ERRORS as error:
                self._failed.add(implementation)
                report(Fault.caught(owner, error, implementation.function))
            self.spent_us[owner] += round(1e6 * (perf_counter() - began))
