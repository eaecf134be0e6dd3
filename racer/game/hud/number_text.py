"""Formats the HUD's numbers. Each is a telemetry value, rounded only to the last digit that is shown."""


def format_value(value: float, span: float) -> str:
    """Return `value` as text, with as many decimals as suit a gauge whose range is `span` wide."""
    if span <= 5:
        decimals = 2
    elif span <= 50:
        decimals = 1
    else:
        decimals = 0
    # Adding 0.0 turns -0.0 into 0.0.
    return f"{round(value, decimals) + 0.0:.{decimals}f}"


def torque(nm: float) -> str:
    """Return a torque as a whole number of Nm, without the unit."""
    return str(round(nm))
