"""The panels that show lock and torque."""
