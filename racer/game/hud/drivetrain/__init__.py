"""The panels that show differential lock and torque flow."""
