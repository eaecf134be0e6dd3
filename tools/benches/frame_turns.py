"""Runs a checkout's own frame benchmark a few frames at a time: one side of `bench.py --against`.

It is run as a script, with that checkout on the path. Each line that it reads allows one turn, and it answers
with the turn's CPU seconds.
"""

import sys
from itertools import count
from time import process_time
from typing import Any

from tools.benches import frames


def main(level: str, turns: int, frames_in_turn: int) -> None:
    """Race on a level. The first frame shows the grid, and is not counted."""
    show_frame, numbers, began = frames.show_frame, count(), 0.0

    def show_in_turn(app: Any) -> None:
        nonlocal began
        show_frame(app)
        if next(numbers) % frames_in_turn == 0:
            print("turn", process_time() - began, flush=True)
            sys.stdin.readline()
            began = process_time()

    vars(frames)["show_frame"] = show_in_turn
    frames.time_frames(turns * frames_in_turn * frames.FRAME_S, frames.USUAL, level=level)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
