"""`racer list plugins`."""

from racer.catalog.catalog import Catalog
from racer.catalog.plugins.found_plugins import active_plugins, overriding
from racer.cli.listings import Row
from racer.cli.plugin_output import plugin_row, provided_ids

COLUMNS = ("id", "version", "author", "origin", "status", "description")


def rows(catalog: Catalog) -> list[Row]:
    """Return a listing row for each plugin that is not overridden, including plugins that fail to load.

    A row's `overrides` lists the folders of the other copies of the plugin, which this copy replaces.
    """
    plugins = sorted(
        active_plugins(catalog.found), key=lambda plugin: (plugin.origin != "shipped", plugin.id)
    )
    listed = []
    for plugin in plugins:
        fault = catalog.failures.get(plugin.folder)
        hidden = [str(other.folder) for other in catalog.found if overriding(other, catalog.found) is plugin]
        state = {
            "status": "broken" if fault else "loaded",
            "fault": str(fault) if fault else None,
            "overrides": hidden,
        }
        listed.append(plugin_row(plugin) | {"origin": plugin.origin} | state | provided_ids(plugin))
    return listed
