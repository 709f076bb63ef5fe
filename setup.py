"""Builds the wheel of bindings/python, with libclpc-c inside. pyproject.toml has the rest."""
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from wheel.bdist_wheel import bdist_wheel

ROOT = Path(__file__).resolve().parent
# Drivers and other modules may bring another libstdc++.
OWN_CXX_LIBRARY = "-static-libstdc++ -static-libgcc -Wl,--gc-sections,--exclude-libs,ALL,-s"


class BuildRuntime(build_ext):  # type: ignore[misc]
    def get_ext_filename(self, name: str) -> str:
        return name.replace(".", os.sep) + ".so"

    def build_extension(self, extension: Extension) -> None:
        place = Path(self.get_ext_fullpath(extension.name))
        place.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["cmake", "-S", ROOT, "-B", folder, "-DCLPC_BUILD_COMPILER=OFF",
                            f"-DCMAKE_SHARED_LINKER_FLAGS={OWN_CXX_LIBRARY}"], check=True)
            subprocess.run(["cmake", "--build", folder, "--target", "clpc_c",
                            "--parallel", str(os.cpu_count() or 1)], check=True)
            shutil.copy(Path(folder, "runtime/libclpc-c.so"), place)


class WheelForAnyPython(bdist_wheel):  # type: ignore[misc]
    """The library is loaded through ctypes, so it depends on the platform alone."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


setup(version=re.findall(r"project\(clpc VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
      ext_modules=[Extension("clpc.libclpc-c", [])],
      cmdclass={"build_ext": BuildRuntime, "bdist_wheel": WheelForAnyPython})
