"""A hover craft's rays, and the forces that hold it up and right it."""

from math import hypot

from racer.api import Canvas, Frame, Hull, Overlay, Palette, Point, Vector

LEAN = (0.62, -0.78)
"""Seen from above, a plumb line is a dot. Depth is drawn the way that shadows fall."""
DEPTH_SCALE = 2.2
METRES_PER_G = 7.0
LONGEST_M = 6.0


class HoverRays(Overlay):
    title = "Hover rays"
    key = "5"
    space = "world"

    def applies(self, frame: Frame) -> bool:
        return "chassis" in frame.parts

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        x, y, z = frame["x"], frame["y"], frame["z"]
        hull = Hull(heading=frame["heading"], pitch=frame["pitch"], roll=frame["roll"])

        def seen(point: Vector) -> Point:
            depth = DEPTH_SCALE * (z - point[2])
            return point[0] + LEAN[0] * depth, point[1] + LEAN[1] * depth

        for ray in frame.rays:
            color = Palette.BAD if ray.barrier else Palette.LOCK if ray.compression else Palette.DIM
            canvas.line(seen(ray.start), seen(ray.end), color, 2)
            if ray.compression:
                canvas.circle(seen(ray.end), 0.34, Palette.PANEL)
                canvas.circle(seen(ray.end), 0.22, color)
        for at, force in frame.forces:
            (ax, ay, az), (fx, fy, fz) = hull.to_world(at), hull.to_world(force)
            scale = (
                min(METRES_PER_G / (9.81 * frame.car.mass_kg), LONGEST_M / max(1.0, hypot(*force)))
                / DEPTH_SCALE
            )
            start, end = (seen((x + ax + k * fx, y + ay + k * fy, z + az + k * fz)) for k in (0, scale))
            color = Palette.TORQUE if abs(at[1]) > frame.car.width_m / 2 else Palette.GOOD
            canvas.line(start, end, color, 3.5)
            canvas.circle(end, 0.25, color)
        lift, righting = frame["chassis.lift_n"], frame["chassis.stabilizer_nm"]
        words = f"lift {lift / 1000:.1f} kN   stabilizer {righting:.0f} Nm"
        canvas.text((x, y - 6.5), words, size=11, align="center")
