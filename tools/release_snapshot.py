"""Records a release in tests/release/NAME, for later ones to be tested against. See docs/contributing.md."""

import argparse
import shutil

from racer.cli.process_setup import make_output_safe
from tools.releases.commands import temporary_home
from tools.releases.folder import RELEASES, ReleaseFolder
from tools.releases.handling import end_poses
from tools.releases.inputs import new_inputs
from tools.releases.reading import READERS, read_stored
from tools.releases.surface import SECTIONS, describe_section
from tools.releases.writing import fill_home


def take_snapshot(release: ReleaseFolder) -> None:
    """Fill a user's folder using the current code, and record the code's results in `release`."""
    with temporary_home() as home:
        cars = fill_home(home, str(release))
        shutil.copytree(home, release.home)
    with temporary_home():
        release.write("inputs", new_inputs(cars))
    with temporary_home(release) as home:
        release.write("stored", {kind: read_stored(kind, home) for kind in READERS})
    release.write("handling", end_poses(release))
    release.write("surface", {name: describe_section(name, release) for name in SECTIONS})


def main() -> None:
    """Take the snapshot that is named on the command line, unless it exists."""
    make_output_safe()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="The release's short commit id.")
    release = ReleaseFolder(RELEASES / parser.parse_args().name)
    if release.path.exists():
        parser.error(f"{release.path} exists, and a release's snapshot is never taken again")
    take_snapshot(release)
    print(f"Wrote {release.path}")


if __name__ == "__main__":
    main()
