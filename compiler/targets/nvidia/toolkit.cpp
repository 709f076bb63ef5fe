#include "compiler/targets/nvidia/toolkit.hpp"

#include <fmt/core.h>
#include <llvm/Bitcode/BitcodeReader.h>

#include <filesystem>

#include "base/process/installed.hpp"
#include "base/text.hpp"
#include "compiler/backend/gpu/images.hpp"
#include "devices/tools/ptxas.hpp"

namespace clpc::compiler::nvidia {
namespace {

// Writing to an image1d_buffer_t needs PTX 4.3, so none is older.
constexpr Architecture architectures[] = {
    {35, 43},       {37, 43},       {50, 43},       {52, 43},       {53, 43},       {60, 50},
    {61, 50},       {62, 50},       {70, 60},       {72, 61},       {75, 63},       {80, 70},
    {86, 71},       {87, 74},       {88, 90},       {89, 78},       {90, 78},       {100, 86},
    {101, 86},      {103, 88},      {110, 90},      {120, 87},      {121, 88},      {90, 80, "a"},
    {100, 86, "a"}, {101, 86, "a"}, {103, 88, "a"}, {110, 90, "a"}, {120, 87, "a"}, {121, 88, "a"},
    {100, 88, "f"}, {101, 88, "f"}, {103, 88, "f"}, {110, 90, "f"}, {120, 88, "f"}, {121, 88, "f"},
};

/// The form that needs no CUDA. libclc's form for NVIDIA calls libdevice, and ignores offsets.
std::string find_libclc() {
  const std::string named = process::variable("CLPC_LIBCLC");
  std::vector<std::string> paths{named};
  if (named.empty()) {
    paths = {process::shipped_path("libclc"), "/usr/lib/clc", "/usr/lib64/clc", "/usr/share/clc"};
  }
  std::erase(paths, "");
  for (std::string& path : paths) {
    path += "/nvptx64--.bc";
  }
  return process::first_existing(paths);
}

std::string find_libdevice(const std::string& ptxas) {
  if (ptxas.empty()) {
    return {};
  }
  const std::filesystem::path root = std::filesystem::canonical(ptxas).parent_path().parent_path();
  // NVIDIA's layout, and Debian's.
  return process::first_existing({root / "nvvm/libdevice/libdevice.10.bc",
                                  root / "lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc"});
}

}  // namespace

Architecture Architecture::named(const std::string& name) {
  std::vector<std::string> names;
  for (const Architecture& architecture : architectures) {
    if (architecture.name() == name) {
      return architecture;
    }
    names.push_back(architecture.name());
  }
  throw base::setup_failure(fmt::format("'nvidia:{}' names no NVIDIA architecture; they are {}",
                                        name, base::join(names, ", ")));
}

Toolkit Toolkit::find(const std::string& ptxas) {
  Toolkit toolkit{find_libclc(), devices::find_ptxas(ptxas), {}};
  toolkit.libdevice = find_libdevice(toolkit.ptxas);
  return toolkit;
}

void Toolkit::require_libclc() const {
  constexpr const char* advice =
      "on Debian, install libclc-22, or set CLPC_LIBCLC to a folder that holds its nvptx64--.bc";
  if (libclc.empty()) {
    throw base::setup_failure(fmt::format("libclc is missing; {}", advice));
  }
  // Which of its functions break OpenCL's rules, and so are replaced, depends on the version.
  const std::string bytes = base::read_file(libclc);
  const auto producer = llvm::expectedToOptional(llvm::getBitcodeProducerString({bytes, libclc}));
  if (!producer || !producer->starts_with("LLVM22.")) {
    throw base::setup_failure(fmt::format("'{}' is not from libclc 22; {}", libclc, advice));
  }
}

std::string Toolkit::obstacle_to_cubins(const Architecture& architecture) const {
  if (ptxas.empty()) {
    return "ptxas is not on PATH or under CUDA_PATH";
  }
  // Each release has a range of architectures.
  const process::Outcome help = process::run_program({ptxas, "--help"});
  if (!help.succeeded()) {
    throw base::setup_failure(help.failure_text("'" + ptxas + " --help'"));
  }
  return base::contains(help.output, "'" + architecture.name() + "'")
             ? ""
             : fmt::format("'{}' does not know {}", ptxas, architecture.name());
}

}  // namespace clpc::compiler::nvidia
