"""Known circuits, cut into a map's ways or driven with a noisy receiver, and the files that hold them."""

import json
import math

import numpy as np

from racer.track.generation import polyline

TURNS = np.linspace(0, math.tau, 120, endpoint=False)
OVAL = np.column_stack([300 * np.cos(TURNS), 150 * np.sin(TURNS)])
OVAL_M = 1453


def degrees_of(points, longitude=7.0):
    """At 45° north, a degree is 78,847 m east and 111,132 m north."""
    return [((longitude + x / 78_846.8 + 180) % 360 - 180, 45 + y / 111_131.7) for x, y in points]


def winding_circuit(random):
    """A circuit of 1.5 to 3 km, anticlockwise, with a point every 3 m."""
    turns = np.linspace(0, math.tau, 600, endpoint=False)
    waves = sum(random.uniform(0.2, 0.5) / n * np.sin(n * turns + random.uniform(0, 7)) for n in (2, 3, 4, 6))
    radius = random.uniform(220, 400) * (1 + waves)
    return polyline.evened(np.column_stack([radius * np.cos(turns), radius * np.sin(turns)]), True)


def left_of(line):
    ahead = np.roll(line, -1, axis=0) - np.roll(line, 1, axis=0)
    return ahead[:, ::-1] * [-1, 1] / np.hypot(*ahead.T)[:, None]


def pit_offsets(line, random):
    """How far to the left of each point a pit lane runs, beside the straightest 330 m."""
    along = polyline.distances(line, True)
    bends = np.abs(polyline.turns(line, True))
    ahead = (along[None, :-1] - along[:-1, None]) % along[-1]
    past = ahead[((ahead < 330) @ bends).argmin()]
    return random.choice([-1, 1]) * random.uniform(14, 24) * (np.minimum(past, 330 - past) / 60).clip(0, 1)


def way(points, **tags):
    geometry = {"type": "LineString", "coordinates": degrees_of(np.asarray(points).tolist())}
    return {"type": "Feature", "properties": tags, "geometry": geometry}


def geojson(ways):
    """With OpenStreetMap's ids and tags, as Overpass Turbo exports them."""
    for number, each in enumerate(ways):
        each["properties"] = {"@id": f"way/{number}", "highway": "raceway"} | each["properties"]
    return json.dumps({"type": "FeatureCollection", "features": ways})


def gpx(points):
    body = "".join(f'<trkpt lon="{lon}" lat="{lat}"/>' for lon, lat in degrees_of(points))
    return f"<gpx><trk><trkseg>{body}</trkseg></trk></gpx>"


def kml(*placemarks):
    body = "".join(f"<Placemark><name>{name}</name>{shape}</Placemark>" for name, shape in placemarks)
    return f'<kml xmlns="http://www.opengis.net/kml/2.2" xmlns:gx="gx"><Folder>{body}</Folder></kml>'


def line_string(points, form="{},{},0 ", tag="LineString"):
    return f"<{tag}><coordinates>{''.join(form.format(*p) for p in degrees_of(points))}</coordinates></{tag}>"


def cut_into_ways(line, random):
    """Shuffled and reversed ways, some named, with small gaps, spurs, and a pit lane that may be tagged."""
    count, left, ways = len(line), left_of(line), []
    cuts = sorted(random.choice(count, random.integers(3, min(100, count // 3)), replace=False).tolist())
    one_way = random.random() < 0.5
    for first, last in zip(cuts, [*cuts[1:], cuts[0] + count], strict=True):
        piece = line[np.arange(first, last + 1) % count]
        if random.random() < 0.15:
            piece[-1] += (piece[-2] - piece[-1]) * random.uniform(0.05, 0.5)
        step = random.choice([1, -1])
        tags = {"oneway": "yes" if step > 0 else "-1"} if one_way else {}
        ways.append(
            way(piece[::step], **tags, **({"name": f"Turn {first}"} if random.random() < 0.4 else {}))
        )
    for at in random.integers(0, count, 4):
        out = left[at] * random.choice([-1, 1]) + random.uniform(-0.7, 0.7, 2)
        ways.append(way([line[at], line[at] + out * random.uniform(15, 120)]))
    offsets = pit_offsets(line, random)
    entry = np.flatnonzero((offsets == 0) & (np.roll(offsets, -1) != 0))[0]
    lane = (line + left * offsets[:, None])[(entry + np.arange(np.count_nonzero(offsets) + 2)) % count]
    ways.append(
        way(lane[:: random.choice([1, -1])], **({"name": "Pit Lane"} if random.random() < 0.3 else {}))
    )
    return [ways[number] for number in random.permutation(len(ways))], one_way


def driven_session(line, random, laps, hz, noise_m, memory_s):
    """Positions from the paddock, round some laps with a pit stop and a halt, and back into the pits.

    The error of each fades over `memory_s`.
    """
    count, left, offsets = len(line), left_of(line), pit_offsets(line, random)
    box = int(np.flatnonzero(offsets == offsets[np.abs(offsets).argmax()])[20])
    at = box + np.arange(laps * count + 1)
    from_box = np.abs((at - box)[:, None] - count * np.array([0, laps // 2 * (laps > 3), laps])).min(axis=1)
    aside = np.where(from_box < 120, offsets[at % count], 0.0)
    path = line[at % count] + left[at % count] * aside[:, None]
    bends = polyline.smoothed(1 / polyline.radii(line, True), 15, True)[at % count]
    seconds = 3 / np.where(aside != 0, 14, np.sqrt(9 / bends).clip(8, 50))
    seconds[(from_box == 0) | (at == random.choice(at))] += 40
    paddock = path[0] + np.outer(np.arange(50, 0, -1), 3 * left[box] * np.sign(offsets[box]))
    times = np.cumsum([0, 60, *[0.6] * 48, *seconds])
    path = np.vstack([paddock, path])
    clock = np.arange(0, times[-1], 1 / hz)
    errors, kept = random.normal(0, noise_m, (len(clock), 2)), math.exp(-1 / hz / memory_s)
    for number in range(1, len(errors)):
        errors[number] = kept * errors[number - 1] + math.sqrt(1 - kept**2) * errors[number]
    return np.column_stack([np.interp(clock, times, column) for column in path.T]) + errors
