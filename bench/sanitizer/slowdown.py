"""Prints what `clpc sanitize` costs kernels, against a plain run and against Oclgrind.

Usage: slowdown.py BUILD_FOLDER, with one driver in OCL_ICD_VENDORS.
"""
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

BUILD = Path(sys.argv[1]).resolve()
SANITIZE = [str(BUILD / "bin/clpc"), "sanitize"]
OCLGRIND = ["oclgrind", "--data-races", "--uninitialized"]


def times(before: list[str], side: int, rounds: int) -> dict[str, float]:
    command = [*before, str(BUILD / "bench/sanitizer/timed_kernels"),
               str(Path(__file__).with_name("everyday.cl")), str(side), str(rounds)]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return {line.split()[0]: float(line.split()[1]) for line in output.splitlines()}


def print_row(title: str, ratios: list[float]) -> None:
    cells = [f"{ratio:.1f}×" for ratio in [*ratios, statistics.geometric_mean(ratios)]]
    print("|", " | ".join([title, *cells]), "|", flush=True)


PLAIN = times([], 2048, 9)
print("| time of |", " | ".join(f"`{name}`" for name in PLAIN), "| geometric mean |")
print("|---" * (len(PLAIN) + 2) + "|")
ROWS: list[tuple[str, list[str], int]] = [("bounds and arguments", ["--only", "wrong-argument"], 9),
                                          ("every check", [], 2)]
for row, options, count in ROWS:
    checked = times([*SANITIZE, *options, "--"], 2048, count)
    print_row(f"{row}, over a plain run", [checked[name] / PLAIN[name] for name in PLAIN])
if shutil.which("oclgrind"):
    # All 64 work-groups are checked, as they are by Oclgrind.
    checked = times([*SANITIZE, "--groups", "64", "--"], 128, 3)
    interpreted = times(OCLGRIND, 128, 1)
    print_row("Oclgrind, over every check", [interpreted[name] / checked[name] for name in PLAIN])
