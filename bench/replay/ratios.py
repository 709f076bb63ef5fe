"""Sums up the kernels' times in the report of `clpc replay --verify`."""
import math
from typing import Any

SHORTEST_SECONDS = 50e-6


def timed_kernels(application: str, report: Any) -> list[Any]:
    """Those that take long enough to time."""
    return [{**each, "application": application} for each in report["kernels"]
            if each["time_ratio"] is not None
            and each["source_seconds"] / each["launches"] >= SHORTEST_SECONDS]


def mean_ratio(kernels: list[Any]) -> str:
    logarithms = [math.log(each["time_ratio"]) for each in kernels]
    return f"{math.exp(sum(logarithms) / len(logarithms)):.2f}" if kernels else "none"


def print_kernels(kernels: list[Any], image: str) -> None:
    print(f"\n| application | kernel | time from {image} over the source's",
          "| launches that differ |")
    print("|---" * 4 + "|")
    for kernel in sorted(kernels, key=lambda each: -float(each["time_ratio"])):
        print(f"| {kernel['application']} | `{kernel['name']}` | {kernel['time_ratio']:.2f} "
              f"| {kernel['differing']} |")
    print(f"\nThe geometric mean over {len(kernels)} kernels of 50 µs or more is",
          f"{mean_ratio(kernels)}.")
