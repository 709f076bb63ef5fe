"""Compares replayed kernels' speed on an NVIDIA GPU with a plain run's, and prints two tables.

Usage: gpu_kernels.py CLPC FOLDER NAME=COMMAND..., with only NVIDIA's driver in OCL_ICD_VENDORS.
Each command is recorded into FOLDER. It is then replayed from the driver's own PTX and from clpc's.
If it prints a speed, as `hashcat -b --machine-readable` does, that is compared. Otherwise each
kernel's time is, and that of the whole process.
"""
import json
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

from ratios import mean_ratio, print_kernels, timed_kernels

CLPC = sys.argv[1]
FOLDER = Path(sys.argv[2]).resolve()


def run(command: str, clpc: list[str], cache: str = "driver") -> Optional[float]:
    """The application's own cache is always empty, and so is the driver's if `cache` is.

    Gives the speed, if any.
    """
    with tempfile.TemporaryDirectory() as home:
        variables = {**os.environ, "HOME": home, "XDG_CACHE_HOME": home,
                     "CUDA_CACHE_PATH": str(FOLDER / cache) if cache else home}
        result = subprocess.run([*clpc, "sh", "-c", command], cwd=home, env=variables,
                                stdout=subprocess.PIPE, text=True,
                                check="--verify" not in clpc)  # It fails if last bits differ.
    speeds = re.findall(r"^\d+:\d+:.*:(\d+)$", result.stdout, re.MULTILINE)
    return float(speeds[-1]) if speeds else None


def replay(command: str, recording: Path, *options: str) -> tuple[Optional[float], Any]:
    report = recording.with_suffix(".json")
    speed = run(command, [CLPC, "replay", str(recording), "--strict", "--report", str(report),
                          *options, "--"])
    return speed, json.loads(report.read_text())


def speed_ratio(command: str, recording: Path, plain: float) -> str:
    speed, report = replay(command, recording)
    return f"{speed / plain:.2f}" if speed and not report["missed"] else "failed"


def first_run_ratios(command: str, recording: Path) -> list[str]:
    """A replayed run over a plain one with the driver's cache warm.

    For the first ratio, that cache holds only what the driver compiles for itself with any
    context. For the second it is empty.
    """
    def seconds(clpc: list[str], cache: str) -> float:
        start = time.monotonic()
        run(command, clpc, cache)
        return time.monotonic() - start

    replaying = [CLPC, "replay", str(recording), "--"]
    run(command, replaying, "drivers-own")
    plain, *replayed = [statistics.median(times) for times in zip(*[
        (seconds([], "driver"), seconds(replaying, "drivers-own"), seconds(replaying, ""))
        for _ in range(5)])]
    return [f"{each / plain:.2f}" for each in replayed]


def measure(name: str, command: str) -> list[Any]:
    drivers, own = FOLDER / name, FOLDER / (name + "-clpc")
    plain = run(command, [CLPC, "record", str(drivers), "--"])
    shutil.rmtree(own, ignore_errors=True)
    shutil.copytree(drivers, own)
    subprocess.run([CLPC, "precompile", drivers, "-t", "recorded"], check=False)
    subprocess.run([CLPC, "precompile", own, "-t", "recorded", "--recompile"], check=False)
    if plain:
        kernels = []
        cells = [name, *[speed_ratio(command, each, plain) for each in (drivers, own)], "", "", ""]
    else:
        kernels = timed_kernels(name, replay(command, own, "--verify")[1])
        cells = [name, "", "", mean_ratio(kernels), *first_run_ratios(command, drivers)]
    print("|", " | ".join(cells), "|", flush=True)
    return kernels


print("| application | speed from the driver's PTX | from clpc's | kernels' time from clpc's "
      "| first run | with no driver's cache |")
print("|---" * 6 + "|")
print_kernels([each for word in sys.argv[3:] for each in measure(*word.split("=", 1))],
              "clpc's PTX")
