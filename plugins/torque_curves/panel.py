"""An overlay that plots the engine's torque against its revs.

It has curves for full throttle, closed throttle and the current pedal position.
"""

from racer.api import Canvas, Frame, Overlay, Palette, Spares, hookimpl

POINTS = 24
BOX = (42.0, 28.0, 234.0, 82.0)
LEGEND_OFFSETS = (0, 56, 96, 152)
LINEAR_COLOR = (176, 132, 240)


class TorqueCurves(Overlay):
    title = "Torque curves"
    key = "1"
    size = (290, 148)
    shown = True
    engineer_only = True

    def __init__(self) -> None:
        self.spares: Spares | None = None
        self.curve: list[tuple[float, float, float]] = []
        """The points to plot, each as (rpm, Nm at closed throttle, Nm at full throttle)."""

    def applies(self, frame: Frame) -> bool:
        return "engine" in frame.parts and frame.spares is not None

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        spares = frame.spares
        top_rpm = frame["max_rpm"]
        pedal = frame["throttle"]
        if spares is None:
            return
        if spares is not self.spares:
            curve = []
            for step in range(POINTS + 1):
                revs = top_rpm * step / POINTS
                torque = spares.torque(revs)
                curve.append((revs, torque.closed_torque_nm, torque.full_torque_nm))
            self.curve = curve
            self.spares = spares
        low = min(0.0, *(closed for _, closed, _ in self.curve))
        peak = max(1.0, *(full for _, _, full in self.curve))
        high = 1.06 * peak
        x, y, width, height = BOX

        def y_of(nm: float) -> float:
            return y + height * min(1.0, max(0.0, (high - nm) / (high - low)))

        for nm in (0.0, peak):
            canvas.line((x, y_of(nm)), (x + width, y_of(nm)), Palette.TRACK)
            canvas.text((x - 5, y_of(nm)), f"{nm:.0f}", Palette.DIM, 11, "right")
        if canvas.takes_text:
            draw_labels(canvas, frame)

        mapped = [spares.ask("throttle", rpm=rpm).demand for rpm, _, _ in self.curve]
        lines = (
            ("closed", Palette.DIM, 1.0, [0.0] * len(mapped)),
            ("full", Palette.TEXT, 1.0, [1.0] * len(mapped)),
            ("linear", LINEAR_COLOR, 1.0, [pedal] * len(mapped)),
            (f"pedal {100 * pedal:.0f}%", Palette.TORQUE, 2.5, mapped),
        )
        for label_x, (label, color, weight, demands) in zip(LEGEND_OFFSETS, lines, strict=True):
            pairs = zip(self.curve, demands, strict=True)
            points = [(rpm, closed + demand * (full - closed)) for (rpm, closed, full), demand in pairs]
            canvas.plot(BOX, points, color, (0, top_rpm), (low, high), weight)
            canvas.text((x + label_x, 136), label, color, 11)
        now = (x + width * min(1.0, frame["rpm"] / top_rpm), y_of(frame["engine.torque_nm"]))
        canvas.circle(now, 5.5, Palette.TEXT)
        canvas.circle(now, 3.5, Palette.TORQUE)


def draw_labels(canvas: Canvas, frame: Frame) -> None:
    """Draw the heading, the engine's torque, and the revs along the bottom."""
    x, y, width, height = BOX
    top_rpm = frame["max_rpm"]
    canvas.text((12, 14), f"{frame.parts['throttle'].id} map"[:22], Palette.DIM, 12)
    canvas.text((x + width, 14), f"{round(frame['engine.torque_nm'])} Nm", Palette.TORQUE, 14, "right")
    for rpm in range(0, int(top_rpm), 2000 if top_rpm < 11000 else 4000):
        at = (x + width * rpm / top_rpm, y + height + 9)
        canvas.text(at, f"{rpm // 1000}k", Palette.DIM, 11, "center")


@hookimpl
def racer_overlays() -> list[Overlay]:
    return [TorqueCurves()]
