// What is peculiar to each driver. Code asks for a quirk, and never for a driver's name.
#pragma once

#include <cstdint>

#include "devices/description.hpp"

namespace clpc::devices {

enum class Quirk : std::uint8_t {
  /// It keeps compiled programs on disk. Asking PoCL for a binary also makes it compile every
  /// kernel, which takes longer than the build did.
  caches_by_itself,
  /// Its "binary" is PTX, which it would compile again.
  gives_ptx,
  /// It compiles a kernel again for each local size. Its binary is a copy of its cache folder.
  compiles_at_launch,
  /// It declares no image functions under -cl-std=CL1.x, unless it has 3.0's macro for them.
  needs_image_macro,
  /// For a context of sub-devices, it lists their root device.
  lists_root_devices,
  /// It crashes if two threads use it at once.
  takes_one_thread,
  /// A call corrupts the heap once the thread's `thread_local` variables are gone, which at an exit
  /// is before any handler or destructor of a global runs.
  needs_thread_locals,
  /// It frees a sampler that a pending launch uses.
  frees_samplers_early,
  /// A linked program tells of its arguments only if the link had `-cl-kernel-arg-info` too, which
  /// other drivers refuse there.
  links_with_argument_info,
  /// Only an option tells it that a binary relies on whole work-groups.
  assumes_partial_groups,
  /// A second build with the very same options does nothing, so program-scope variables keep their
  /// values and changed headers are not read.
  skips_equal_rebuild,
  /// If one program is compiled and also built or compiled again, a later step uses what an earlier
  /// one left.
  mixes_steps,
  /// It loses its own headers if PWD leads through a link.
  needs_real_working_folder,
  /// From valid SPIR-V it gets a few kernels wrong, and makes others slower than from source. It
  /// builds the source almost as quickly.
  is_better_with_source,
  /// It compiles SPIR-V's `mad` as a call of `mad()`. That can be slower than `a * b + c`, or round
  /// another way.
  takes_mad_for_a_call,
  /// It takes settings from a file in the current folder, as well as from variables.
  reads_intel_keys,
  /// Its findings have the line number that `#line` gives, and quote that line of the whole text.
  quotes_physical_lines,
};

bool has_quirk(const Description& device, Quirk quirk);

/// Each is a list of how the names of environment variables start.
struct DriverVariables {
  const char* changing_code = "";
  /// These change no code, but images that hold their variables as plain text list them too.
  const char* also_listed = "";
};

DriverVariables variables_of(const Description& device);

}  // namespace clpc::devices
