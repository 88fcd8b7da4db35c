"""Where a board's cities, roads and provinces go in a drawing, whatever its coordinates.

The longer side is about 100 units, and y grows downward. Figures and the replay page share this.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

Points = NDArray[np.float64]

CITY_SPACING = 8.5
ROAD_CLEARANCE = 3.6  # a road that passed nearer to a third city would seem to stop there
PROVINCE_MARGIN = 7.5
BORDER_GAP = 9.0  # in squared distance, so that the cells of one province still meet exactly
NAME_LETTERS = 9  # of a city's name that there is room for beside it
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


@dataclass(frozen=True)
class BoardLayout:
    width: float
    height: float
    cities: dict[str, Points]
    roads: list[Points]
    """Polylines, in the order given."""
    regions: dict[str, list[Points]]
    """For each province, one polygon a city. Together they make its shape."""
    province_labels: dict[str, Points]
    city_labels: dict[str, Points]
    """A spot beside each city that its roads leave clear."""


def lay_out_board(
    provinces: Mapping[str, Mapping[str, Sequence[float]]], roads: Iterable[Sequence[str]]
) -> BoardLayout:
    names = [city for cities in provinces.values() for city in cities]
    owner = np.array([i for i, cities in enumerate(provinces.values()) for _ in cities])
    given = np.array([xy for cities in provinces.values() for xy in cities.values()], dtype=float)
    points = _spread(given, owner)
    points += PROVINCE_MARGIN + 0.5 - points.min(axis=0)
    width, height = points.max(axis=0) + PROVINCE_MARGIN + 0.5

    lines = [_route(points, names.index(one), names.index(other)) for one, other in roads]
    # A tree, since a board with every possible road has over 60,000 points to keep clear of.
    obstacles = KDTree(np.concatenate([points, *(_trace(line) for line in lines)]))
    regions, labels = {}, {}
    for index, province in enumerate(provinces):
        regions[province] = _cells(points, owner == index)
        labels[province] = _label_spot(points, owner == index, obstacles)

    taken = np.concatenate([spot + _circle(3.5, 12) for spot in labels.values()])
    city_labels = {}
    for name, point in zip(names, points, strict=True):
        city_labels[name] = _name_spot(point, name, obstacles, taken, width)
        taken = np.concatenate([taken, city_labels[name] + _circle(1.5, 6)])
    cities = dict(zip(names, points, strict=True))
    return BoardLayout(float(width), float(height), cities, lines, regions, labels, city_labels)


def _distances(these: Points, those: Points) -> Points:
    return np.hypot(these[:, :1] - those[:, 0], these[:, 1:] - those[:, 1])


def _directions(angles: Points) -> Points:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _circle(radius: float, corners: int) -> Points:
    return radius * _directions(np.linspace(0, 2 * np.pi, corners, endpoint=False))


def _spread(given: Points, owner: NDArray[np.int_]) -> Points:
    """Scale the cities to the page, and push apart those that would hide each other."""
    if not np.ptp(given, axis=0).any():
        given = np.column_stack([owner % 4, owner // 4]).astype(float)
    points = (given - given.min(axis=0)) / (np.ptp(given, axis=0).max() or 1) * 100
    # Without a nudge, cities on one spot or one line would have no way to part.
    points += 0.01 * _directions(GOLDEN_ANGLE * np.arange(len(points), dtype=float))
    for _ in range(300):
        apart = _distances(points, points) + np.eye(len(points)) * CITY_SPACING
        overlap = np.maximum(CITY_SPACING - apart, 0)
        if overlap.max() < 0.1:
            break
        away = (points[:, None] - points) / np.maximum(apart, 1e-9)[..., None]
        points += 0.3 * (away * overlap[..., None]).sum(axis=1)
    return points


def _trace(line: Points) -> Points:
    return np.linspace(line[0], line[1], 16) if len(line) == 2 else line


def _route(points: Points, one: int, other: int) -> Points:
    """A straight road, or the gentlest curve that keeps clear of the other cities."""
    start, end = points[one], points[other]
    others = np.delete(points, [one, other], axis=0)
    across = (end - start)[::-1] * (1, -1) / np.hypot(*(end - start))
    along = np.linspace(0, 1, 33)[:, None]
    bends = (0, 2.5, -2.5, 4.5, -4.5, 6.5, -6.5)
    curves = [start + along * (end - start) + 4 * along * (1 - along) * b * across for b in bends]
    clear = [_distances(curve, others).min(initial=ROAD_CLEARANCE) for curve in curves]
    best = int(np.argmax(clear))
    return curves[best] if best else np.array([start, end])


def _clip(polygon: Points, normal: Points, limit: float) -> Points:
    """The part of a convex polygon where `point @ normal <= limit`."""
    excess = polygon @ normal - limit
    if (excess <= 0).all():
        return polygon
    kept = []
    for i, point in enumerate(polygon):
        if (excess[i - 1] > 0) != (excess[i] > 0):
            kept.append(point + (polygon[i - 1] - point) * excess[i] / (excess[i] - excess[i - 1]))
        if excess[i] <= 0:
            kept.append(point)
    return np.array(kept)


def _cells(points: Points, inside: NDArray[np.bool_]) -> list[Points]:
    """The ground around a province that is nearer to one of its cities than to any other."""
    directions = _circle(1, 40)
    furthest = (directions @ points[inside].T).argmax(axis=1)
    outline = points[inside][furthest] + PROVINCE_MARGIN * directions
    cells = []
    for city in points[inside]:
        cell = outline
        for other, is_own in zip(points, inside, strict=True):
            limit = other @ other - city @ city - (0 if is_own else BORDER_GAP)
            cell = _clip(cell, 2 * (other - city), limit)
        cells.append(cell)
    return cells


def _name_spot(city: Points, name: str, obstacles: KDTree, taken: Points, width: float) -> Points:
    """The clearest spot for a city's name, just outside the room that its palaces need."""
    half = 0.7 * min(len(name), NAME_LETTERS)
    around = _circle(1, 16)
    spots = city + around / np.linalg.norm(around, 3, axis=1, keepdims=True) * (3.1 + half, 4.2)
    left, right = spots - (half, 0), spots + np.array([half, 0])
    parts = np.concatenate([left, spots, right])
    room = np.minimum(obstacles.query(parts)[0], _distances(parts, taken).min(axis=1))
    room = room.reshape(3, -1).min(axis=0)
    off_board = (left[:, 0] < 0) | (right[:, 0] > width)
    # Nearer is better, or a name could pass for the next city's.
    return spots[(room - 0.7 * np.hypot(*(spots - city).T) - 100 * off_board).argmax()]


def _label_spot(points: Points, inside: NDArray[np.bool_], obstacles: KDTree) -> Points:
    """The clearest spot in a province, leaning towards its middle."""
    spots = points[inside][:, None] + np.concatenate([_circle(r, 20) for r in (5, 6.5, 8)])
    spots = np.concatenate([points[inside].mean(axis=0, keepdims=True), spots.reshape(-1, 2)])
    to_cities = _distances(spots, points)
    room = np.minimum(to_cities.min(axis=1) - 3, obstacles.query(spots)[0])
    off_centre = _distances(spots, spots[:1])[:, 0]
    abroad = ~inside[to_cities.argmin(axis=1)]
    return spots[(room - 0.3 * off_centre - 100 * abroad).argmax()]
