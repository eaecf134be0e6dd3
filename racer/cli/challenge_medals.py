"""Keeps a plugin's challenge medals when `install` or `uninstall` changes its folder."""

from racer.career.challenge_progress import ChallengeProgress
from racer.catalog.plugins.installer import found_plugins
from racer.cli.printing import report_problem


def keep_challenge_medals() -> None:
    """Upgrade the stored challenge medals so that they survive a change to a plugin's folder.

    A medal that is stored under the name of a plugin's folder is moved to the plugin's own name. Call this
    before a plugin's folder is replaced or removed.
    """
    # Opening the progress file renames its keys.
    ChallengeProgress(report_problem, found_plugins())
