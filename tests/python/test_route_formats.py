"""Routes in every format, through `import` and `--route`."""

import json

import numpy as np
import pytest
import yaml
from scipy.integrate import solve_ivp

ORIGIN = (60.4, 5.3)
NAN = None
# North, east, down: out to 10 km, with a vertical leg and a repeated point.
POINTS = [(0, 0, 2), (30, 0, 2), (30, 40, 5), (30, 40, 9), (30, 40, 9), (-6000, 8000, 20)]


def place(north, east, origin=ORIGIN):
    """Latitude and longitude, by integrating the equations of a geodesic on WGS 84."""
    radius, e2 = 6378137, 6.69437999014e-3

    def rates(_, state):
        latitude, _, bearing = state
        w = np.sqrt(1 - e2 * np.sin(latitude) ** 2)
        eastward = np.sin(bearing) * w / (radius * np.cos(latitude))
        return [np.cos(bearing) * w**3 / (radius * (1 - e2)), eastward, eastward * np.sin(latitude)]

    start = [*np.radians(origin), np.arctan2(east, north)]
    end = np.degrees(solve_ivp(rates, (0, np.hypot(north, east)), start, rtol=1e-13, atol=1e-15).y[:2, -1])
    return float(end[0]), float((end[1] + 180) % 360 - 180)


def go(north, east, down, command=16, first=(0, 0, 0, NAN), frame=3):
    return command, frame, [*first, *place(north, east), -down]


def do(command, *parameters):
    return command, 2, [*parameters, *[0] * (7 - len(parameters))]


def simple(items, start=1):
    return [
        {"type": "SimpleItem", "command": command, "frame": frame, "params": parameters, "doJumpId": number}
        for number, (command, frame, parameters) in enumerate(items, start)
    ]


def plan(items, home=(*ORIGIN, 100)):
    mission = {"cruiseSpeed": 15, "plannedHomePosition": home, "items": items}
    return json.dumps({"fileType": "Plan", "mission": mission}, indent=1)


def wpl(items):
    rows = [(16, 0, [0, 0, 0, 0, -35.36, 149.16, 100]), *items]
    lines = [[n, 0, frame, command, *(p or 0 for p in values), 1] for n, (command, frame, values) in enumerate(rows)]
    return "QGC WPL 110\n" + "".join("\t".join(map(str, line)) + "\n" for line in lines)


def csv(header, rows):
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def uuv(frame, points, **keys):
    return yaml.safe_dump({"inertial_frame_id": frame, "waypoints": [{"point": list(p), **keys} for p in points]})


def formats(points):
    items = [go(*point) for point in points]
    survey = {
        "type": "ComplexItem",
        "complexItemType": "survey",
        "TransectStyleComplexItem": {"Items": simple(items[1:])},
    }
    corridor = {
        "type": "ComplexItem",
        "complexItemType": "CorridorScan",
        "CorridorWidth": 8,
        "polyline": [place(0, 4), place(30, 4)],
        "TransectStyleComplexItem": {"Items": simple([items[0], do(206, 2, 0, 1), *items[1:], do(206, 0)])},
    }
    return {
        "corridor": plan([corridor]),
        "numpy": csv("points: 6\n# north,east,down", points),
        "metres": csv("north,east,down", points),
        "degrees": csv("Latitude,Longitude,Depth", [(*place(n, e), d) for n, e, d in points]),
        "enu": uuv("world", [(e, n, -d) for n, e, d in points]),
        "ned": uuv("world_ned", points),
        "list": yaml.safe_dump([{"point": [e, n, -d]} for n, e, d in points]),
        "plan": plan(simple(items)),
        "above sea": plan(simple([go(n, e, d - 100, frame=0) for n, e, d in points])),
        "survey": plan([*simple(items[:1]), survey]),
        "wpl": wpl(items),
        "local": wpl([(16, 4, [0, 0, 0, 0, e, n, -d]) for n, e, d in points]),
    }


FORMATS = formats(POINTS)


def imported(halocline, text):
    (halocline.folder / "route").write_bytes(text.encode())
    done = halocline("import", "route")
    return yaml.safe_load(done.stdout)["route"], done.stderr


def column(route, *keys):
    return np.array([[point.get(key, np.nan) for key in keys] for point in route["points"]], float).squeeze()


def assert_path(route, points):
    np.testing.assert_allclose(column(route, "north", "east", "down"), points, rtol=0, atol=1e-3)


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_path_however_it_is_saved(halocline, name):
    route, _ = imported(halocline, FORMATS[name])
    assert_path(route, POINTS)
    assert imported(halocline, "\ufeff" + FORMATS[name].replace("\n", "\r\n\r\n"))[0] == route
    assert imported(halocline, halocline("import", "route").stdout)[0] == route


@pytest.mark.parametrize("between", [" ", ",", ";", "\t"])
def test_waypoint_rows_as_spreadsheets_save_them(halocline, between):
    text = FORMATS["wpl"].replace(".", "," if between in ";\t" else ".").replace("\t", between).lower()
    assert_path(imported(halocline, "Dive 7\n" + text.replace("\n", " # comment\n"))[0], POINTS)


def sexagesimal(pattern, degrees, letters):
    minutes = abs(degrees) % 1 * 60
    parts = {"d": int(abs(degrees)), "m": int(minutes), "s": minutes % 1 * 60, "minutes": minutes, "size": abs(degrees)}
    return pattern.format(**parts, h=letters[degrees < 0], sign="-" * (degrees < 0))


@pytest.mark.parametrize("origin", [(60.41234, 5.31234), (-0.51234, -70.21234)])
@pytest.mark.parametrize(
    "pattern",
    [
        "{size}{h}",
        "{d}°{minutes:.9f}'{h}",
        "{h} {d}º {m}\u2032 {s:.7f}\u2033",
        "{d}°{m}'{s:.7f}\" {h}",
        "{sign}{d}:{m:02}:{s:.7f}",
    ],
)
def test_degrees_minutes_and_hemispheres_as_charts_write_them(halocline, origin, pattern):
    places = [(*place(north, east, origin), down) for north, east, down in POINTS]
    rows = [(sexagesimal(pattern, lat, "NS"), sexagesimal(pattern, lon, "EW"), down) for lat, lon, down in places]
    text = csv("lat,lon,depth", rows)
    for saved in text, text.replace(",", ";").replace(".", ","):
        route, _ = imported(halocline, saved)
        assert_path(route, POINTS)
        assert (route["origin_latitude_deg"], route["origin_longitude_deg"]) == pytest.approx(origin)


def test_a_header_may_name_the_hemisphere(halocline):
    rows = [(*np.abs(place(north, east, (-33.85, -70.2))), down / 0.3048, "S") for north, east, down in POINTS]
    assert_path(imported(halocline, csv("Latitude (°S),Longitude (deg W),Depth (ft),Name", rows))[0], POINTS)


@pytest.mark.parametrize("origin", [(0, 0.001), (45, 179.99), (-77.8, 166.7), (89.5, -20)])
def test_geodesy_holds_to_a_millimetre_anywhere(halocline, origin):
    points = [(0, 0, 1), *((n, e, 1) for n, e in np.random.default_rng(0).uniform(-22000, 22000, (8, 2)))]
    assert_path(
        imported(
            halocline,
            csv("lat;lon;depth", [])
            + "".join("{};{};1\n".format(*place(n, e, origin)).replace(".", ",") for n, e, _ in points),
        )[0],
        points,
    )


def test_a_flight_reports_the_notes_and_keeps_the_origin(halocline, tmp_path):
    short = formats([(0, 0, 2), (3, 0, 2), (3, 4, 3)])
    flights = {}
    for name in ("metres", "plan"):
        (tmp_path / name).write_text(short[name])
        flights[name] = halocline.json(
            "simulate", "track-calm", "--controller", "pid", "--episodes", 1, "--route", name, "--out", f"{name}-run"
        )
    assert flights["plan"]["rmse"] == pytest.approx(flights["metres"]["rmse"], abs=1e-4)
    assert any("cruiseSpeed of 15 m/s" in note for note in flights["plan"]["notes"])

    def resolved(scenario, *options):
        halocline(
            "simulate",
            scenario,
            "--controller",
            "pid",
            "--episodes",
            1,
            *options,
            "--out",
            out := f"run{len(list(tmp_path.iterdir()))}",
        )
        return yaml.safe_load((tmp_path / out / "scenario.yaml").read_text())["route"]

    route = resolved("plan-run/scenario.yaml")
    assert (route["origin_latitude_deg"], route["origin_longitude_deg"]) == pytest.approx(ORIGIN, abs=1e-12)
    assert "origin_latitude_deg" not in resolved("plan-run/scenario.yaml", "--route", "metres")
    latitude, longitude = place(-10, 0)
    origin = ["--set", f"route.origin_latitude_deg={latitude}", "--set", f"route.origin_longitude_deg={longitude}"]
    assert_path(resolved("track-calm", "--route", "plan", *origin), [(10, 0, 2), (13, 0, 2), (13, 4, 3)])


def test_a_missions_commands(halocline):
    items = [
        go(0, 0, 2),
        do(178, 1, 0.4, -1),
        go(10, 0, 2, first=(5, 0, 0, NAN)),
        do(115, 30, 0, -1, 1),
        go(10, 10, 2, command=19, first=(7, 0, 0, 0)),
        do(93, 3),
        do(177, 3, 1),
        do(2000),
        do(178, 1, -2, -1),
        go(0, 10, 4, first=(0, 0, 0, 45)),
        go(0, 20, 0, command=21),
        do(20),
        go(5, 5, 1, command=17),
        go(99, 99, 1),
    ]
    route, notes = imported(halocline, plan(simple(items)))
    loop = [(10, 0, 2), (10, 10, 2)]
    assert_path(route, [(0, 0, 2), *loop, *loop, (0, 10, 4), (0, 20, 4), (0, 20, 0), (0, 0, 0), (5, 5, 1)])
    assert column(route, "speed").tolist() == [0, *[0.4] * 4, *[0] * 5]
    assert column(route, "dwell").tolist() == [0, 5, 10, 5, 10, *[0] * 5]
    np.testing.assert_allclose(
        column(route, "heading_deg")[:7], [np.nan, np.nan, -30, np.nan, -120, 45, np.nan], atol=0.01
    )
    for part in ["MAV_CMD 2000", "loiter for ever", "Jumps were written out", "To land"]:
        assert part in notes


def test_a_loiter_circles_its_point(halocline):
    route, _ = imported(halocline, wpl([go(0, 0, 2), go(30, 0, 2, command=18, first=(1.5, 0, -10, 0))]))
    circle = column(route, "north", "east")[1:] @ [1, 1j] - 30
    assert abs(circle) == pytest.approx(10, abs=1e-3)
    assert abs(circle[1:] + circle[:-1]) / 2 == pytest.approx(10, abs=0.011)
    assert (circle[0], np.angle(circle[1:] / circle[:-1]).sum()) == pytest.approx((-10, -3 * np.pi), abs=1e-3)


def test_heights_above_the_seabed_keep_their_differences(halocline):
    route, notes = imported(halocline, wpl([go(0, 0, 25), go(9, 0, -10, frame=10), go(9, 9, -15, frame=10)]))
    assert column(route, "down").tolist() == [25, 25, 20]
    assert "flat, 35 m down" in notes


@pytest.mark.parametrize("turn", [1, -1])
def test_a_structure_scan_faces_the_structure_from_outside(halocline, turn):
    square = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) * [1, turn]
    scan = {"type": "ComplexItem", "complexItemType": "StructureScan", "polygon": [place(*p) for p in 5 * square]}
    scan |= {"CameraCalc": {"DistanceToSurface": 2, "AdjustedFootprintFrontal": 4}, "Layers": 2, "StartFromTop": True}
    scan |= {"EntranceAltitude": -1, "StructureHeight": -2, "ScanBottomAlt": -10}
    route, _ = imported(halocline, plan([*simple([go(0, 0, 1)]), scan]))
    layers = [(*corner, down) for down in (4, 8) for corner in [*7 * square, 7 * square[0]]]
    assert_path(route, [(0, 0, 1), (7, 7 * turn, 1), *layers, (7, 7 * turn, 1)])
    facing = np.exp(1j * np.radians(column(route, "heading_deg")[3:7]))
    assert facing == pytest.approx([-1j * turn, 1, 1j * turn, -1], abs=1e-4)


@pytest.mark.parametrize(
    ("frame", "fixed", "degrees"),
    [("world", True, 60), ("world", False, 60), ("world_ned", True, 30), ("world_ned", False, 30)],
)
def test_uuv_simulators_headings(halocline, frame, fixed, degrees):
    keys = {"heading": np.pi / 6, "use_fixed_heading": fixed, "max_forward_speed": 0.4, "radius_of_acceptance": 1}
    route, notes = imported(halocline, uuv(frame, [(0, 0, 0), (9, 0, 0), (9, 9, 0)], **keys))
    assert column(route, "heading_deg", "speed")[1:] == pytest.approx(
        np.array([[degrees, 0.4], [degrees if fixed else 120 if frame == "world_ned" else -30, 0.4]])
    )
    assert "not read: radius_of_acceptance." in notes


LEG = [go(0, 0, 1), go(9, 0, 1)]
LAUGHS = "a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
MISTAKES = {
    "means for ever": wpl([*LEG, do(177, 1, -1)]),
    "passes 100000 points": wpl([*LEG, do(177, 1, 10**6)]),
    "past 1000000 steps": wpl([*LEG, do(177, 3, 10**6)]),
    "the jump goes to 9": wpl([*LEG, do(177, 9, 1)]),
    "route:3: the route passes": wpl([go(0, 0, 1, command=18, first=(1e300, 0, 5, 0))]),
    "route:4: the row has 10 fields": wpl(LEG)[:-6],
    "frame 2 gives none": wpl([*LEG, do(16)]),
    "the plan is cut short": plan(simple(LEG))[:-9],
    "maximum parsing depth": '{"mission": ' + "[" * 10**5,
    "item 2: params": plan(simple([LEG[0], (16, 3, [0, 0])])),
    "lacks its own list of Items": plan([{"type": "ComplexItem", "complexItemType": "survey"}]),
    "no points": plan([]),
    "that is the limit": LAUGHS + "waypoints: *a12",
    "world, world_ned": uuv("map", POINTS),
    "route:3: latitude 5.3, longitude 60.4 is 7": csv("lat,lon,depth", [(*ORIGIN, 1), (*ORIGIN[::-1], 1)]),
    "adds up the others": csv("name,north,east,down", [("A", 1, 0, 1), ("B", 2, 0, 1), ("Total", 3, 0, 2)]),
    '"S" in column 2 seems to be a hemisphere': "lat,N/S,lon,depth\n33.85,S,151.2,2\n",
    'the minutes of "lat"': "lat,min,lon,min,depth\n63,26.4,10,24,2\n",
    'the minutes of "lat_deg"': "lat_deg,lat_min,lon_deg,lon_min,depth\n63,26.4,10,24,2\n",
    "the header names the hemisphere": "lat,lon (°W),depth\n33.85,-70.2,2\n",
    'lat is "10.4E"': "lat,lon,depth\n10.4E,63.4N,2\n",
    'lat is "-33.8 S"': "lat,lon,depth\n-33.8 S,10,2\n",
    'lat is "63 64.4"': "lat,lon,depth\n63 64.4,10,2\n",
    'lat is "63.5 20"': "lat,lon,depth\n63.5 20,10,2\n",
    'lat is "63 26 24s"': "lat,lon,depth\n63 26 24s,10,2\n",
    "is no place": csv("lat,lon,depth", [(6024.5, 518.2, 1)]),
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_what_cannot_be_flown_is_refused_with_its_cause(halocline, tmp_path, cause):
    (tmp_path / "route").write_text(MISTAKES[cause])
    assert cause in halocline.refusal("simulate", "track", "--controller", "pid", "--route", "route")
