"""Parameters that are text, or that name a file."""

import pytest

from racer.catalog.catalog import Catalog
from racer.testing import fit

from support.builders import cli, cli_json, refused, write_plugin
from support.game_harness import RaceHarness

PARAMS = """
[parts.mine.params.gains]
kind = "file"
default = "gains.txt"
[parts.mine.params.note]
kind = "text"
default = "0.5"
"""
BODY = "return DiffCommand(lock=float(self.params.gains.text) * float(self.params.note), capacity_nm=0)"


@pytest.fixture
def folder(tmp_path):
    folder = write_plugin(tmp_path / "plugins", body=BODY, more=PARAMS)
    (folder / "gains.txt").write_bytes(b"\xef\xbb\xbf0.8\r\n")
    return folder


def test_a_part_gets_the_files_text_and_its_own(folder):
    assert fit("mine", plugin=folder).run().lock == 0.4


def test_text_that_looks_like_a_number_stays_text(folder, tmp_path):
    flags = ["--plugins", folder, "--fit=center=mine", "--set=center.note='1'"]
    assert "expected text in quotes" in refused("lab", "run", "launch", *flags, "--set=center.note=007")
    assert (
        cli_json("lab", "run", "launch", *flags, "--metric=center.lock:last")["metrics"]["center.lock:last"]
        == 0.8
    )


def test_saving_the_file_changes_a_running_race(folder):
    player = RaceHarness(catalog=Catalog([folder]), fits=["center=mine"])
    assert player.hold(0.1)[-1]["center.lock"] == 0.4
    (folder / "gains.txt").write_text("0.2")
    assert player.hold(0.6)[-1]["center.lock"] == 0.1


def test_a_replay_carries_a_file_that_was_given_by_a_flag(folder, tmp_path):
    other, replay = tmp_path / "other.txt", tmp_path / "run.replay"
    other.write_text("0.1")
    flags = [
        "--fit=center=mine",
        f"--set=center.gains={other}",
        "--record",
        replay,
        "--at=1",
        "--opponents=0",
    ]
    assert cli("race", "--headless", "--plugins", folder, *flags).exit_code == 0
    other.unlink()
    assert cli_json("rerun", replay, "--headless", "--plugins", folder)["diverges"] is None


@pytest.mark.parametrize(("size", "words"), [(None, "gains.txt"), (2**20 + 1, "1 MB")])
def test_a_missing_or_oversized_file_is_named(folder, size, words):
    if size:
        (folder / "gains.txt").write_bytes(b"0" * size)
    else:
        (folder / "gains.txt").unlink()
    assert words in refused("show", "mine", "--plugins", folder)
