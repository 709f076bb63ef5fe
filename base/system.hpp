// Plain facts in which the operating systems differ. Code that differs is in the folders posix/ and
// windows/, of which the build takes one.
#pragma once

namespace clpc::base::system {

#ifdef _WIN32

/// Between the paths of a variable such as `PATH`.
inline constexpr const char* list_separator = ";";
inline constexpr const char* program_suffix = ".exe";
/// A path may start with a drive, and a backslash parts its names as a slash does.
inline constexpr bool has_drives = true;
/// Whether drivers are registered by `.icd` files.
inline constexpr bool has_icd_files = false;
/// Whether a loader that knows `OPENCL_LAYERS` always heeds it. Windows' ignores it in an elevated
/// process.
inline constexpr bool heeds_layer_variable = false;

#else

inline constexpr const char* list_separator = ":";
inline constexpr const char* program_suffix = "";
inline constexpr bool has_drives = false;
inline constexpr bool has_icd_files = true;
inline constexpr bool heeds_layer_variable = true;

#endif

/// The names of the OpenCL library, in the order in which to try them.
inline constexpr const char* opencl_libraries[] = {
#if defined(_WIN32)
    "OpenCL.dll",
#elif defined(__APPLE__)
    "/System/Library/Frameworks/OpenCL.framework/OpenCL",
#elif defined(__ANDROID__)
    // Android has no standard loader, so each vendor puts its driver somewhere else.
    "libOpenCL-pixel.so",
    "libOpenCL.so",
#ifdef __LP64__
    "/vendor/lib64/libOpenCL.so",
    "/system/vendor/lib64/libOpenCL.so",
    "/system/lib64/libOpenCL.so",
    "/vendor/lib64/egl/libGLES_mali.so",
#else
    "/vendor/lib/libOpenCL.so",
    "/system/vendor/lib/libOpenCL.so",
    "/system/lib/libOpenCL.so",
    "/vendor/lib/egl/libGLES_mali.so",
#endif
    "libPVROCL.so",
#else
    "libOpenCL.so.1",
    "libOpenCL.so",
#endif
};

}  // namespace clpc::base::system
