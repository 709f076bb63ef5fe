"""Rules that build OpenCL kernels with clpc. See docs/bazel.md."""

load("@rules_cc//cc:defs.bzl", "cc_library")
load(":programs.bzl", "opencl_programs")
load(":recordings.bzl", _opencl_recording = "opencl_recording")

opencl_recording = _opencl_recording

def opencl_library(
        name,
        srcs,
        targets = ["spirv"],
        hdrs = [],
        defines = [],
        includes = [],
        options = [],
        program = "",
        namespace = "kernels",
        tools = [],
        **kwargs):
    """A cc_library with a header STEM.hpp for each source, and the runtime.

    Args:
      name: the library's name.
      srcs: kernel files, each of which is a program.
      targets: values for clpc's -t.
      hdrs: the files that the kernels include.
      defines: values for -D.
      includes: values for -I, from this package's folder.
      options: clpc's other options.
      program: if given, the sources are one program of this name.
      namespace: that of the generated code.
      tools: ptxas or ocloc, with the files that they need.
      **kwargs: for the cc_library.
    """
    stems = [program] if program else [each.replace(":", "/").split("/")[-1].rsplit(".", 1)[0] for each in srcs]
    folder = name + ".clpc"
    headers = ["{}/{}.hpp".format(folder, stem) for stem in stems]
    data_files = [header + ".cpp" for header in headers]
    opencl_programs(
        name = name + "_programs",
        srcs = srcs,
        targets = targets,
        hdrs = hdrs,
        defines = defines,
        includes = includes,
        options = options,
        program = program,
        namespace = namespace,
        tools = tools,
        headers = headers,
        data_files = data_files,
        **{key: kwargs[key] for key in ["tags", "testonly"] if key in kwargs}
    )
    cc_library(
        name = name,
        srcs = data_files,
        hdrs = headers,
        includes = [folder],
        deps = kwargs.pop("deps", []) + [Label("//:runtime")],
        **kwargs
    )
