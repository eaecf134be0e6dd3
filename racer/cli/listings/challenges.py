"""`racer list challenges`."""

from racer.career.challenge_progress import ChallengeProgress
from racer.catalog.catalog import Catalog
from racer.challenges.challenge import all_challenges
from racer.cli.listings import Row
from racer.cli.printing import report_problem, warn
from racer.files.faults import Fault

COLUMNS = ("id", "name", "lesson", "medal", "free")


def rows(catalog: Catalog) -> list[Row]:
    """Return a row for each challenge, and warn of those that cannot be read."""
    found, errors = all_challenges(catalog)
    warn(Fault.caught("a challenge", error) for error in errors)
    progress = ChallengeProgress(report_problem, catalog.found)
    return [
        {
            "id": challenge.id,
            "name": challenge.name,
            "lesson": challenge.file.lesson,
            "description": challenge.file.brief,
            "car": challenge.car,
            "medal": progress.medal(challenge) or None,
            "positions": challenge.positions,
            "free": challenge.regulations.free,
        }
        for challenge in found
    ]
