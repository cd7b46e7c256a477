"""Converts a Slocum's binary files to a CSV log for `halocline identify`.

    pip install dbdreader
    python slocum_to_csv.py CACHE_FOLDER *.dbd > flight.csv
    python slocum_to_csv.py CACHE_FOLDER *.ebd > ctd.csv

CACHE_FOLDER holds the glider's .cac files. Values keep Slocum's names and units, and nothing is interpolated.
"""

import csv
import sys

import dbdreader  # type: ignore[import-not-found]

FLIGHT = ["m_depth", "m_pitch", "m_battpos", "m_ballast_pumped", "m_de_oil_vol"]
WATER = ["sci_water_pressure", "sci_water_temp", "sci_water_cond"]


def main(cache: str, paths: list[str]) -> None:
    rows: dict[float, dict[str, str]] = {}
    found: list[str] = []
    for path in paths:
        file = dbdreader.DBD(path, cacheDir=cache)
        for sensor in filter(file.has_parameter, FLIGHT if file.has_parameter("m_present_time") else WATER):
            if sensor not in found:
                found.append(sensor)
            for time, value in zip(*file.get(sensor), strict=True):
                rows.setdefault(float(time), {})[sensor] = f"{value:.7g}"
        file.close()
    writer = csv.DictWriter(sys.stdout, ["time", *found], lineterminator="\n")
    writer.writeheader()
    writer.writerows({"time": f"{time:.3f}", **rows[time]} for time in sorted(rows))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])
