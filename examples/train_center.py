"""Learns a centre differential by random search, and saves it as a plugin. It needs the `gym` extra."""

import argparse
import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from racer.gym import DifflockEnv

CHANNELS = {"speed": 30.0, "throttle": 1.0, "brake": 1.0, "steer": 0.5, "slip_angle": 0.3}
PAIRS = 5
"""The number of pairs of opposite changes to the weights that are tried in each round."""
NOISE = 0.2
LEARNING_RATE = 0.1

MANIFEST = """format = 1
name = "learned_center"

[parts.learned]
slot = "differential"
class = "diff:Learned"
positions = ["center"]
params.policy = {kind = "file", default = "policy.json"}
"""
PART = '''"""A learned centre differential: lock and split are linear in the sizes of a few signals."""

import json

import numpy as np

from racer.api import DiffCommand, Differential, Signals


class Learned(Differential):
    def reset(self) -> None:
        policy = json.loads(self.params.policy.text)
        self.scales = policy["channels"]
        self.weights = np.array(policy["weights"])

    def update(self, signals: Signals, dt: float) -> DiffCommand:
        sizes = [abs(getattr(signals, name)) / scale for name, scale in self.scales.items()]
        lock, split = (1 + np.clip(self.weights @ [1, *sizes], -1, 1)) / 2
        capacity = 1000 * lock**4
        return DiffCommand(lock=lock, capacity_nm=capacity, split=split, disconnect=signals.handbrake > 0.5)
'''


def run_episode(env: DifflockEnv, weights: NDArray[np.float64], seed: int) -> float:
    """Run one episode with these `weights`, and return its total reward in metres."""
    observation, _ = env.reset(seed=seed)
    total = 0.0
    while True:
        # Absolute values make the policy treat left and right turns alike.
        sizes = abs(observation[: len(CHANNELS)])
        observation, reward, terminated, truncated, _ = env.step(weights @ [1, *sizes])
        total += float(reward)
        if terminated or truncated:
            return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder for the plugin")
    parser.add_argument("--level", default="millpond")
    parser.add_argument("--rounds", type=int, default=18)
    parser.add_argument("--seconds", type=float, default=30.0, help="the length of an episode")
    args = parser.parse_args()
    if args.folder.exists():
        parser.error(f"{args.folder} already exists")
    env = DifflockEnv(agent="center", level=args.level, seconds=args.seconds, channels=CHANNELS, ahead_m=[])

    # Each round tries pairs of opposite changes on one seed, and moves toward the better of each pair.
    random = np.random.default_rng(0)
    weights = np.zeros((2, 1 + len(CHANNELS)))
    for seed in range(args.rounds):
        changes = random.normal(size=(PAIRS, *weights.shape))
        scores = np.zeros((PAIRS, 2))
        for pair, change in enumerate(changes):
            scores[pair, 0] = run_episode(env, weights + NOISE * change, seed)
            scores[pair, 1] = run_episode(env, weights - NOISE * change, seed)
        gains = scores[:, 0] - scores[:, 1]
        weights += LEARNING_RATE * np.tensordot(gains / (np.linalg.norm(gains) or 1), changes, 1)
        print(f"round {seed + 1}: {scores.mean():.1f} m")

    args.folder.mkdir(parents=True)
    policy = json.dumps({"channels": CHANNELS, "weights": weights.round(4).tolist()})
    for name, text in {"plugin.toml": MANIFEST, "diff.py": PART, "policy.json": policy}.items():
        (args.folder / name).write_text(text, encoding="utf-8")
    print(f"racer race --level {args.level} --plugins {args.folder} --fit center=learned")


if __name__ == "__main__":
    main()
