"""The names of the HUD's layouts. The command line needs them without importing pygame."""

from typing import Literal, TypeAlias

HudStyle: TypeAlias = Literal["off", "race", "engineer"]
