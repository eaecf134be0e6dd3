"""An overlay of a hover craft's rays, and of the forces that lift and stabilize the craft."""

from math import hypot

from racer.api import Canvas, Frame, Hull, Overlay, Palette, Point, Vector

LEAN = (0.62, -0.78)
"""The (east, north) direction in which points below the craft are shifted when they are drawn.

Without this shift, a vertical ray seen from above would be a dot. Shadows fall in the same direction.
"""
DEPTH_SCALE = 2.2
METRES_PER_G = 7.0
"""The scale of the force lines: the length in metres of a force equal to the craft's weight."""
MAX_FORCE_LENGTH_M = 6.0


class HoverRays(Overlay):
    title = "Hover rays"
    key = "5"
    space = "world"

    def applies(self, frame: Frame) -> bool:
        return "chassis" in frame.parts

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        x, y, z = frame["x"], frame["y"], frame["z"]
        hull = Hull(heading=frame["heading"], pitch=frame["pitch"], roll=frame["roll"])

        def project(point: Vector) -> Point:
            depth = DEPTH_SCALE * (z - point[2])
            return point[0] + LEAN[0] * depth, point[1] + LEAN[1] * depth

        for ray in frame.rays:
            if ray.barrier:
                color = Palette.BAD
            elif ray.compression:
                color = Palette.LOCK
            else:
                color = Palette.DIM
            canvas.line(project(ray.start), project(ray.end), color, 2)
            if ray.compression:
                canvas.circle(project(ray.end), 0.34, Palette.PANEL)
                canvas.circle(project(ray.end), 0.22, color)
        metres_per_newton = METRES_PER_G / (9.81 * frame.car.mass_kg)
        for at, force in frame.forces:
            ax, ay, az = hull.to_world(at)
            fx, fy, fz = hull.to_world(force)
            scale = min(metres_per_newton, MAX_FORCE_LENGTH_M / max(1.0, hypot(*force))) / DEPTH_SCALE
            start = project((x + ax, y + ay, z + az))
            end = project((x + ax + scale * fx, y + ay + scale * fy, z + az + scale * fz))
            color = Palette.TORQUE if abs(at[1]) > frame.car.width_m / 2 else Palette.GOOD
            canvas.line(start, end, color, 3.5)
            canvas.circle(end, 0.25, color)
        lift = frame["chassis.lift_n"]
        righting = frame["chassis.stabilizer_nm"]
        label = f"lift {lift / 1000:.1f} kN   stabilizer {righting:.0f} Nm"
        canvas.text((x, y - 6.5), label, size=11, align="center")
