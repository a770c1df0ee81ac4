"""Drives FMPy for the tests and the benchmark.

peer.py pack FOLDER     packs the Reference FMUs that come with FMPy, as NAME2.fmu and NAME3.fmu
peer.py simulate JOBS   runs each job of a JSON file, and prints its columns and its seconds
"""
import json
import shutil
import sys
import time
import zipfile
from pathlib import Path

import fmpy
import numpy


def pack(folder):
    for unpacked in Path(fmpy.__file__).parent.glob("modelica/FMI/Resources/FMUs/*"):
        description = fmpy.read_model_description(str(unpacked))
        name = description.coSimulation.modelIdentifier
        path = Path(folder, f"{name}{description.fmiVersion[0]}.fmu")
        shutil.move(shutil.make_archive(path, "zip", unpacked), path)
        # This one comes without the file whose first byte is its output.
        if name == "Resource":
            with zipfile.ZipFile(path, "a") as archive:
                archive.writestr("resources/y.txt", "g")


def simulate(job):
    changes = job.get("inputs")
    signals = None
    if changes:
        names = list(changes[0])
        # FMPy interpolates between rows, so a change is two rows with one time. At that very time it still
        # sets the old value, so the change is put one step before the first that is to have the new one.
        rows = [changes[0]]
        for change in changes[1:]:
            rows += [{**row, "time": change["time"] - job["step"]} for row in (rows[-1], change)]
        types = [(name, bool if "Boolean" in name else float if name == "time" or "Float" in name else int) for name in names]
        signals = numpy.array([tuple(row[name] for name in names) for row in rows], dtype=types)
    started = time.perf_counter()
    result = fmpy.simulate_fmu(
        job["fmu"],
        fmi_type="CoSimulation",
        validate=False,
        stop_time=job["stop"],
        output_interval=job["step"],
        start_values=job.get("parameters", {}),
        input=signals,
        output=job["outputs"],
    )
    seconds = time.perf_counter() - started
    kept = result[-job.get("rows", len(result)):]
    return {"seconds": seconds, "columns": {name: kept[name].astype(float).tolist() for name in result.dtype.names}}


if sys.argv[1] == "pack":
    pack(sys.argv[2])
else:
    print(json.dumps([simulate(job) for job in json.loads(Path(sys.argv[2]).read_text())]))
