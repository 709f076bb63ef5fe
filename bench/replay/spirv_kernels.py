"""Compares applications' kernels from clpc's SPIR-V with their source, on their real arguments.

Usage: spirv_kernels.py BUILD_FOLDER NAME=COMMAND..., with one driver in OCL_ICD_VENDORS.
Each command runs in a shell, in an empty folder.
"""
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from ratios import mean_ratio, print_kernels, timed_kernels

BUILD = Path(sys.argv[1]).resolve()
CLPC = str(BUILD / "bin/clpc")


def run(*command: str) -> None:
    """With an empty home, so that an application's own cache hides no build."""
    with tempfile.TemporaryDirectory() as home:
        subprocess.run(command, cwd=home, env={**os.environ, "HOME": home, "XDG_CACHE_HOME": home},
                       stdout=subprocess.DEVNULL, check=False)


def measure(name: str, command: str) -> list[Any]:
    with tempfile.TemporaryDirectory() as folder:
        recording, report = folder + "/recording", Path(folder, "report")
        application = ["--", "sh", "-c", command]
        run(CLPC, "record", recording, *application)
        run(CLPC, "precompile", recording)
        run(str(BUILD / "bench/replay/from_spirv"), recording)
        run(CLPC, "replay", recording, "--verify", "--report", str(report), *application)
        kernels = timed_kernels(name, json.loads(report.read_text()))
    print(f"| {name} | {len(kernels)} | {mean_ratio(kernels)} |", flush=True)
    return kernels


print("| application | kernels | time from SPIR-V over the source's |\n|---|---|---|")
print_kernels([each for word in sys.argv[2:] for each in measure(*word.split("=", 1))], "SPIR-V")
