"""Records, precompiles and replays Debian's own OpenCL applications, and prints a table.

Usage: applications.py BUILD_FOLDER [--verify] [APPLICATION...], with one driver in OCL_ICD_VENDORS.
The name `layer` measures what the layer itself costs. darktable runs only if it is named.
With --verify, the table compares each kernel with the driver's build of its source.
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
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = Path(sys.argv[1]).resolve()
CLPC = str(BUILD / "bin/clpc")
ROUNDS = 5

# Each runs in a shell, in an empty home.
APPLICATIONS = {
    "clpeak": "clpeak --kernel-latency",
    "hashcat": "echo secret >words && hashcat -m 0 -a 0 -D 1,2 --force --quiet --potfile-disable "
    "5ebe2294ecd0e0f08eab7690d2a6ee69 words",
    "FFmpeg": "ffmpeg -v error -init_hw_device opencl=o:0.0 -filter_hw_device o -f lavfi "
    "-i testsrc=size=640x480:duration=0.2 -vf format=yuv420p,hwupload,avgblur_opencl=3,"
    "unsharp_opencl,sobel_opencl,hwdownload,format=yuv420p -f framemd5 -",
    "PyOpenCL": f"/usr/bin/python3 '{HERE}/pyopencl_arrays.py'",
    "CLBlast": f"'{BUILD}/bench/replay/with_clblast'",
    "OpenCV": f"OPENCV_OPENCL_DEVICE=:CPU: /usr/bin/python3 '{HERE}/opencv_filters.py'",
    # It takes a CPU only if its configuration names the device.
    "darktable": "{ printf 'P6 256 256 255\\n'; seq 99999; } >in.ppm && darktable-cli in.ppm "
    "out.pfm --width 200 --core --conf opencl=TRUE --conf opencl_disable_drivers_blacklist=TRUE "
    '--conf "cldevice_v4_$DEVICE=0 250 0 16 16 128 0 0 1.0 0.0" >/dev/null && cksum <out.pfm '
    "&& rm out.pfm",
}


@dataclass
class Run:
    seconds: float
    compiling: float
    output: str


def device_name() -> str:
    listing = json.loads(subprocess.check_output([CLPC, "devices", "--json"]))
    return re.sub("[^a-z0-9]", "", listing["platforms"][0]["devices"][0]["name"].lower())


def run(command: str, home: str, clpc: list[str], stopwatch: bool = False) -> Run:
    times = Path(home, "times")
    times.write_text("")
    variables = {name: value for name, value in os.environ.items() if "CACHE" not in name}
    variables.update(HOME=home, XDG_CACHE_HOME=home + "/cache", DEVICE=DEVICE)
    if stopwatch:
        variables.update(STOPWATCH_FILE=str(times),
                         OPENCL_LAYERS=str(BUILD / "bench/replay/libstopwatch.so"))
    start = time.monotonic()
    output = subprocess.check_output([*clpc, "sh", "-c", command], cwd=home, env=variables)
    seconds = time.monotonic() - start
    nanoseconds = sum(int(line.split()[1]) for line in times.read_text().splitlines())
    # clpeak's output is a measurement.
    return Run(seconds, nanoseconds / 1e9, re.sub(r"[\d.]+ us", "", output.decode()))


def first_run(command: str, clpc: list[str], stopwatch: bool = False, settings: str = "") -> Run:
    """With every cache empty. It gets the `settings` folder, if an earlier run has made that."""
    with tempfile.TemporaryDirectory() as home:
        if os.path.isdir(settings):
            shutil.copytree(settings, home + "/.config")
        return run(command, home, clpc, stopwatch)


def precompile(command: str, recording: str) -> None:
    first_run(command, [CLPC, "record", recording, "--"])
    subprocess.run([CLPC, "precompile", recording], check=True)


def verify(name: str, folder: str) -> str:
    """clpc's own table goes to stderr, and it fails if any value differs."""
    command, recording, report = APPLICATIONS[name], folder + "/recording", Path(folder, "report")
    precompile(command, recording)
    first_run(command, [CLPC, "replay", recording, "--strict", "--verify", "--tolerance", "0",
                        "--report", str(report), "--"])
    kernels = json.loads(report.read_text())["kernels"]
    compared = [each for each in kernels if each["launches"] > each["unrepeatable"]]
    unrepeatable = sum(each["unrepeatable"] > 0 for each in kernels)
    return f"| {name} | {len(kernels)} | {len(compared)} | {unrepeatable} |"


def measure(name: str, folder: str) -> str:
    command = APPLICATIONS[name]
    recording, home = folder + "/recording", folder + "/home"
    replay = [CLPC, "replay", recording, "--strict", "--report", folder + "/report", "--"]
    os.mkdir(home)
    cold = run(command, home, [], stopwatch=True)
    precompile(command, recording)
    # darktable's first start makes a database of presets there, which a warm run is spared.
    settings = home + "/.config"
    warm, replayed, timed = zip(*[
        (run(command, home, []), first_run(command, replay, False, settings),
         first_run(command, replay, True, settings))
        for _ in range(ROUNDS)])
    report = json.loads(Path(folder, "report").read_text())
    if any(each.output != cold.output for each in replayed) or report["missed"] != 0:
        sys.exit(f"{name}: replaying gave other output, or missed: {report}")
    warm_time = statistics.median(each.seconds for each in warm)
    replay_time = statistics.median(each.seconds for each in replayed)
    compiling = statistics.median(each.compiling for each in timed)
    return (f"| {name} | {report['served']} | {cold.seconds:.1f} s | {warm_time:.2f} s "
            f"| {replay_time:.2f} s | {cold.compiling:.2f} s | {compiling:.3f} s "
            f"| {cold.compiling / compiling:.0f}× |")


def layer_cost(recording: str) -> str:
    """Only the value 1 is recorded."""
    command = f"'{BUILD}/bench/replay/plain_calls' "
    replay = [CLPC, "replay", recording, "--report", recording + "/report", "--"]
    precompile(command + "1", recording)

    def ratio(value: str, figure: int) -> float:
        return statistics.median(
            float(first_run(command + value, replay).output.split()[figure])
            / float(first_run(command + value, []).output.split()[figure]) for _ in range(11))

    return f"Under the layer, a launch takes {ratio('1', 1):.3f}×, and a miss {ratio('2', 0):.3f}×."


def print_rows(row_of: Callable[[str, str], str], names: list[str], heading: str) -> None:
    print(heading + "\n" + "|---" * (heading.count("|") - 1) + "|")
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            print(layer_cost(scratch) if name == "layer" else row_of(name, scratch), flush=True)


DEVICE = device_name()
USUAL = [name for name in APPLICATIONS if name != "darktable"]
if sys.argv[2:3] == ["--verify"]:
    print_rows(verify, sys.argv[3:] or USUAL, "| application | kernels | the same | unrepeatable |")
else:
    print_rows(measure, sys.argv[2:] or [*USUAL, "layer"],
               "| application | builds | plain | warm | replayed | compiling, plain | replayed "
               "| less |")
