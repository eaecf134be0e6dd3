"""The game as a Gymnasium environment. Importing this registers `Difflock-v0`."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "racer.gym needs gymnasium, which is Difflock's `gym` extra: in a checkout, run pip install '.[gym]'",
        name=error.name,
    ) from error

from racer.gym.environment import DifflockEnv

__all__ = ["DifflockEnv"]

gymnasium.register("Difflock-v0", entry_point="racer.gym:DifflockEnv")
