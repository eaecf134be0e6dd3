"""The subcommands of `racer`, and their descriptions, which `racer --help` lists without importing them."""

import click

COMMANDS = {
    "race": "Go straight to a race.",
    "challenge": "Attempt a challenge. `racer list challenges` names them.",
    "replay": (
        "Play a recording or a ghost, or compare two laps.\n\n\b\n"
        "racer replay mine.replay --against theirs.replay\n"
        "racer replay race.replay --lap 3 --lap 2"
    ),
    "rerun": "Drive a recording's inputs again with today's code, and name the first difference.",
    "list": "List the parts, tyres, cars, levels, game modes, challenges, plugins or your saved setups.",
    "show": "Show a part's parameters, ranges, presets and channels.",
    "probe": "Print a fresh part's output after 1 s of the given signals.",
    "new-plugin": "Write a working plugin, with a test, whose part is NAME.",
    "check": "Check a plugin (by path or name), a folder of plugins, a car, a level, a setup or a challenge.",
    "pack": "Pack the plugin in FOLDER as a zip, for `racer install`. The plugin must load without errors.",
    "install": (
        "Install a plugin. It is trusted code, which runs with your rights: install only what you trust."
    ),
    "uninstall": "Uninstall the plugin NAME. A plugin that you wrote or changed is backed up, not deleted.",
    "import-track": "Make a level from a GPX, KML, KMZ, GeoJSON, OpenStreetMap, VBO or CSV file.",
    "generate-track": "Generate a random circuit or stage.",
    "lab": "Measure what a part does, compare setups, and search for a better one.",
    "edit": (
        "Draw or change a level. LEVEL is an id or a file. A file that does not exist yet starts a new one."
    ),
}
"""The help text of each subcommand, by name. The command `a-b` is `command` in `racer.cli.a_b`."""


class OrderedGroup(click.Group):
    """A group whose help lists its commands in the order given, instead of alphabetically."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)
