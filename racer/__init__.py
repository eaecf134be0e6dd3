"""Difflock: a top-down rally racer whose drivetrain is real, visible and programmable."""

from racer.compiled import use_build

use_build()
