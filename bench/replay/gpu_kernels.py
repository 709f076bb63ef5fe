"""Compares replayed kernels' speed on an NVIDIA GPU with a plain run's, and prints two tables.

Usage: gpu_kernels.py CLPC FOLDER NAME=COMMAND..., with only NVIDIA's driver in OCL_ICD_VENDORS.
Each command is recorded into FOLDER. It is then replayed from the driver's own
PTX and from clpc's. If it prints a speed, as `hashcat -b --machine-readable` does, that is compared
too, and otherwise the time of the whole process.
"""
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Optional

CLPC = sys.argv[1]
FOLDER = Path(sys.argv[2]).resolve()
SHORTEST_SECONDS = 50e-6


def run(command: str, clpc: list[str], is_warm: bool = True) -> Optional[float]:
    """The application's own cache is always empty. Gives the speed, if any."""
    with tempfile.TemporaryDirectory() as home:
        variables = {**os.environ, "HOME": home, "XDG_CACHE_HOME": home,
                     "CUDA_CACHE_PATH": str(FOLDER / "driver") if is_warm else home}
        result = subprocess.run([*clpc, "sh", "-c", command], cwd=home, env=variables,
                                stdout=subprocess.PIPE, text=True, check=False)
    speeds = re.findall(r"^\d+:\d+:.*:(\d+)$", result.stdout, re.MULTILINE)
    return float(speeds[-1]) if speeds else None


def replay(command: str, recording: Path, *options: str) -> tuple[Optional[float], Any]:
    report = recording.with_suffix(".json")
    speed = run(command, [CLPC, "replay", str(recording), "--strict", "--report", str(report),
                          *options, "--"])
    return speed, json.loads(report.read_text())


def first_run_ratio(command: str, recording: Path) -> float:
    """A replayed run with the driver's cache empty, over a plain one with it warm."""
    def seconds(clpc: list[str]) -> float:
        start = time.monotonic()
        run(command, clpc, is_warm=not clpc)
        return time.monotonic() - start

    return statistics.median(seconds([CLPC, "replay", str(recording), "--"]) / seconds([])
                             for _ in range(5))


def measure(name: str, command: str) -> list[Any]:
    drivers, own = FOLDER / name, FOLDER / (name + "-clpc")
    plain = run(command, [CLPC, "record", str(drivers), "--"])
    shutil.rmtree(own, ignore_errors=True)
    shutil.copytree(drivers, own)
    subprocess.run([CLPC, "precompile", drivers, "-t", "recorded"], check=False)
    subprocess.run([CLPC, "precompile", own, "-t", "recorded", "--recompile"], check=False)
    cells = [name]
    for recording in [drivers, own] if plain else []:
        speed, report = replay(command, recording)
        is_served = not report["missed"]
        cells.append(f"{speed / plain:.2f}" if speed and plain and is_served else "failed")
    kernels = replay(command, own, "--verify")[1]["kernels"]
    kernels = [each for each in kernels if each["time_ratio"] is not None
               and each["source_seconds"] / each["launches"] >= SHORTEST_SECONDS]
    cells += [mean_ratio(kernels), ""] if plain else [
        "", "", mean_ratio(kernels), f"{first_run_ratio(command, drivers):.2f}"]
    print("|", " | ".join(cells), "|", flush=True)
    return [{**each, "application": name} for each in kernels]


def mean_ratio(kernels: list[Any]) -> str:
    logarithms = [math.log(each["time_ratio"]) for each in kernels]
    return f"{math.exp(sum(logarithms) / len(logarithms)):.2f}" if kernels else "none"


print("| application | speed from the driver's PTX | from clpc's | kernels' time from clpc's "
      "| first run |")
print("|---" * 5 + "|")
KERNELS = [each for word in sys.argv[3:] for each in measure(*word.split("=", 1))]
print("\n| application | kernel | time from clpc's PTX over the driver's | launches that differ |")
print("|---" * 4 + "|")
for kernel in sorted(KERNELS, key=lambda each: -float(each["time_ratio"])):
    print(f"| {kernel['application']} | `{kernel['name']}` | {kernel['time_ratio']:.2f} "
          f"| {kernel['differing']} |")
print(f"\nThe geometric mean over {len(KERNELS)} kernels of 50 µs or more is",
      f"{mean_ratio(KERNELS)}.")
