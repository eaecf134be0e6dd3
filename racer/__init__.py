"""Difflock: a top-down rally racer whose drivetrain is real, visible and programmable."""
