"""The figures' common style, the board and the sheet of components."""

import itertools
import subprocess
import sys
import tracemalloc
from xml.etree import ElementTree

import numpy as np
import pytest
from boards import CITY_NAMES, largest_board
from matplotlib.colors import to_rgb
from matplotlib.path import Path

from tajsim.reports.board_layout import lay_out_board
from tajsim.reports.figures import (
    draw_board,
    draw_edition,
    new_figure,
    save_figure,
    strategy_colours,
    wrap_label,
)
from tajsim.simcore.edition import load_edition
from tajsim.simcore.errors import InputError

# Machado, Oliveira and Fernandes's matrices for full colour blindness, on linear RGB.
VISION = {
    "normal": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def cielab(colour, vision):
    rgb = np.array(to_rgb(colour))
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    x, y, z = np.cbrt(TO_XYZ @ np.clip(vision @ linear, 0, 1) / TO_XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def texts_of(figure, tmp_path):
    drawing = ElementTree.parse(save_figure(figure, tmp_path / "figure.svg"))
    return [text.text for text in drawing.iter("{http://www.w3.org/2000/svg}text")]


def board_axes(heat, **options):
    axes = new_figure().subplots()
    draw_board(axes, load_edition(), heat, **options)
    return axes


@pytest.mark.parametrize("vision", VISION)
def test_twenty_strategies_stay_apart_for_every_reader(vision):
    seen = [
        cielab(colour, VISION[vision]) for colour in strategy_colours(map(str, range(20))).values()
    ]
    assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(seen, 2)) > 12


def test_each_name_has_one_colour_of_its_own():
    assert strategy_colours(["a", "b", "a"]) == strategy_colours(["a", "b"])
    assert len(set(strategy_colours(map(str, range(50))).values())) == 50


@pytest.mark.parametrize(
    ("name", "wrapped"),
    [
        ("greedy", "greedy"),
        ("a very patient hoarder", "a very\npatient\nhoarder"),
        ("hoarder:strike=8,keep=3", "hoarder:\nstrike=8,\nkeep=3"),
        ("x" * 25, "xxxxxxxxxxxx\nxxxxxxxxxxxx\nx"),
    ],
)
def test_long_labels_wrap_and_lose_nothing(name, wrapped):
    assert wrap_label(name, 12) == wrapped


@pytest.mark.parametrize(
    ("name", "start"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_the_ending_chooses_the_format(tmp_path, name, start):
    assert save_figure(new_figure(), tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("a.jpg", "must end in"),
        ("a", "must end in"),
        ("no/a.png", "no folder"),
        ("folder.png", "cannot"),
    ],
)
def test_a_bad_path_is_refused(tmp_path, name, cause):
    (tmp_path / "folder.png").mkdir()
    with pytest.raises(InputError, match=cause):
        save_figure(new_figure(), tmp_path / name)


def test_figures_need_no_pyplot():
    code = "import sys, tajsim.reports.figures; sys.exit('matplotlib.pyplot' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    "place",
    [lambda x, y: [x * 1e5, y * 1e-3], lambda x, y: [5, 5], lambda x, y: [8 * y + x, 0]],
    ids=["stretched", "one spot", "one line"],
)
def test_any_coordinates_give_cities_room_inside_their_own_province(place):
    board = largest_board(place)["board"]
    layout = lay_out_board(board["provinces"], board["roads"])
    points = np.array(list(layout.cities.values()))
    assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(points, 2)) > 7
    for province, cities in board["provinces"].items():
        inside = sum(Path(cell).contains_points(points) for cell in layout.regions[province])
        assert set(itertools.compress(layout.cities, inside)) == set(cities)


def test_a_road_goes_round_a_city_that_it_does_not_serve():
    board = largest_board()["board"]
    layout = lay_out_board(board["provinces"], [["c8", "c10"]])
    (road,) = layout.roads
    assert np.allclose([road[0], road[-1]], [layout.cities["c8"], layout.cities["c10"]])
    assert len(road) > 2
    assert np.linalg.norm(road - layout.cities["c9"], axis=1).min() > 3


def test_hotter_cities_are_darker_under_a_labelled_bar(tmp_path):
    axes = board_axes({"A1": 0, "A3": 5, "Agra": 10, "B1": float("nan")}, label="$ a $ game")
    boxes = {text.get_text(): text.get_bbox_patch() for text in axes.texts}
    light = {city: sum(boxes[city].get_facecolor()) for city in ("A1", "A3", "Agra", "B1", "B3")}
    assert light["A1"] > light["A3"] > light["Agra"]
    assert light["B1"] == light["B3"]
    assert "$ a $ game" in texts_of(axes.figure, tmp_path)


def test_provinces_are_blue_below_the_centre_and_red_above_it():
    axes = board_axes({"A": 0.2, "B": 0.3}, centre=0.25)
    land = {patch.get_gid(): patch for patch in axes.patches}
    (red_a, _, blue_a, _), (red_b, _, blue_b, _) = (land[name].get_facecolor() for name in "AB")
    assert blue_a > red_a
    assert red_b > blue_b
    assert land["C"].get_hatch()


def test_heat_for_an_unknown_place_is_refused():
    with pytest.raises(InputError, match="did you mean 'Agra'"):
        board_axes({"Agar": 1})


def test_the_sheet_shows_every_component_with_its_status(tmp_path):
    figure = draw_edition(load_edition())
    texts = texts_of(figure, tmp_path)
    cities = {f"{province}{number}" for province in "ABCDEFGHIJKL" for number in "1234"} | {"Agra"}
    assert cities | {"Deck: 96 cards", "elephant+elephant", "jewel, tea"} <= set(texts)
    assert "points: Won with 2 princess tokens; scores 2." in texts
    assert [texts.count(status) for status in ("confirmed", "approximate", "assumed")] == [1, 2, 2]

    (board,) = (axes for axes in figure.axes if axes.collections)
    assert len(board.collections[0].get_segments()) == 95
    names = [text for text in board.texts if text.get_text() in cities]
    assert min(text.get_fontsize() for text in names) >= 7
    frames = [text.get_bbox_patch().get_window_extent() for text in names]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(frames, 2))


def test_users_names_appear_on_the_sheet_as_typed(tmp_path):
    text = " ".join(texts_of(draw_edition(load_edition(largest_board())), tmp_path))
    assert all(name in text for name in [*CITY_NAMES, "<u>bazaar</u>"])


def test_a_board_with_every_possible_road_is_laid_out_in_little_memory():
    cities = {f"c{n}": divmod(n, 8) for n in range(64)}
    tracemalloc.start()
    layout = lay_out_board({"all": cities}, itertools.combinations(cities, 2))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(layout.roads) == 64 * 63 // 2
    assert peak < 50e6
