"""Plots the engine's torque against revs: flat out, closed, and at the pedal's present position."""

from racer.api import Canvas, Frame, Overlay, Palette, Spares, hookimpl

POINTS = 24
BOX = (42.0, 28.0, 234.0, 82.0)
LINEAR = (176, 132, 240)


class TorqueCurves(Overlay):
    title = "Torque curves"
    key = "1"
    size = (290, 148)
    shown = True
    engineer_only = True

    def __init__(self) -> None:
        self.spares: Spares | None = None
        self.curve: list[tuple[float, float, float]] = []

    def applies(self, frame: Frame) -> bool:
        return "engine" in frame.parts and frame.spares is not None

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        spares, top_rpm, pedal = frame.spares, frame["max_rpm"], frame["throttle"]
        if spares is None:
            return
        if spares is not self.spares:
            revs = [top_rpm * step / POINTS for step in range(POINTS + 1)]
            torques = zip(revs, map(spares.torque, revs), strict=True)
            self.spares, self.curve = (
                spares,
                [(rpm, t.closed_torque_nm, t.full_torque_nm) for rpm, t in torques],
            )
        low = min(0.0, *(closed for _, closed, _ in self.curve))
        peak = max(1.0, *(full for _, _, full in self.curve))
        high = 1.06 * peak
        x, y, width, height = BOX

        def row(nm: float) -> float:
            return y + height * min(1.0, max(0.0, (high - nm) / (high - low)))

        canvas.text((12, 14), f"{frame.parts['throttle'].id} map"[:22], Palette.DIM, 12)
        canvas.text(
            (x + width, 14), f"{5 * round(frame['engine.torque_nm'] / 5)} Nm", Palette.TORQUE, 14, "right"
        )
        for nm in (0.0, peak):
            canvas.line((x, row(nm)), (x + width, row(nm)), Palette.TRACK)
            canvas.text((x - 5, row(nm)), f"{nm:.0f}", Palette.DIM, 11, "right")
        for rpm in range(0, int(top_rpm), 2000 if top_rpm < 11000 else 4000):
            canvas.text(
                (x + width * rpm / top_rpm, y + height + 9), f"{rpm // 1000}k", Palette.DIM, 11, "center"
            )

        mapped = [spares.ask("throttle", rpm=rpm).demand for rpm, _, _ in self.curve]
        lines = (
            ("closed", Palette.DIM, 1.0, [0.0] * len(mapped)),
            ("full", Palette.TEXT, 1.0, [1.0] * len(mapped)),
            ("linear", LINEAR, 1.0, [pedal] * len(mapped)),
            (f"pedal {100 * pedal:.0f}%", Palette.TORQUE, 2.5, mapped),
        )
        for column, (label, color, weight, demands) in enumerate(lines):
            pairs = zip(self.curve, demands, strict=True)
            points = [(rpm, closed + demand * (full - closed)) for (rpm, closed, full), demand in pairs]
            canvas.plot(BOX, points, color, (0, top_rpm), (low, high), weight)
            canvas.text((x + (0, 56, 96, 152)[column], 136), label, color, 11)
        now = (x + width * min(1.0, frame["rpm"] / top_rpm), row(frame["engine.torque_nm"]))
        canvas.circle(now, 5.5, Palette.TEXT)
        canvas.circle(now, 3.5, Palette.TORQUE)


@hookimpl
def racer_overlays() -> list[Overlay]:
    return [TorqueCurves()]
