#include "tools/device/pocl_binary.hpp"

#include <set>

#include "base/failure.hpp"
#include "base/library.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "base/this_process.hpp"
#include "devices/drivers.hpp"

namespace clpc::device_tool {
namespace {

/// The part of LLVM's C interface that is needed, which is the same in all its versions.
struct Llvm {
  using Object = void*;
  static constexpr int internal_linkage = 8;
  static constexpr int private_linkage = 9;

  explicit Llvm(void* driver) : library{driver} {}

  template <class Function>
  Function* find(const char* name) {
    void* symbol = base::find_symbol(library, name);
    is_whole = is_whole && symbol != nullptr;
    return reinterpret_cast<Function*>(symbol);
  }

  void* library;
  bool is_whole = true;
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define CLPC_LLVM(name, ...) std::add_pointer_t<__VA_ARGS__> name = find<__VA_ARGS__>("LLVM" #name)
  CLPC_LLVM(ContextCreate, Object());
  CLPC_LLVM(ContextSetDiagnosticHandler, void(Object, void (*)(Object, void*), void*));
  CLPC_LLVM(CreateMemoryBufferWithContentsOfFile, int(const char*, Object*, char**));
  CLPC_LLVM(ParseBitcodeInContext2, int(Object, Object, Object*));
  CLPC_LLVM(GetFirstGlobal, Object(Object));
  CLPC_LLVM(GetNextGlobal, Object(Object));
  CLPC_LLVM(GetFirstUse, Object(Object));
  CLPC_LLVM(IsGlobalConstant, int(Object));
  CLPC_LLVM(GetLinkage, int(Object));
  CLPC_LLVM(DeleteGlobal, void(Object));
  CLPC_LLVM(SetSourceFileName, void(Object, const char*, std::size_t));
  CLPC_LLVM(WriteBitcodeToFile, int(Object, const char*));
#undef CLPC_LLVM
};

/// Every object of an installable driver starts with a pointer to a table in its library.
void* library_of(cl_device_id device) {
  const std::string path = base::library_with(*reinterpret_cast<void**>(device));
  std::string reason;
  return path.empty() ? nullptr : base::open_library(path, reason);
}

/// Frees nothing, since the process makes one image and ends.
void remove_unused_constants(const Llvm& llvm, const std::string& path) {
  const Llvm::Object context = llvm.ContextCreate();
  // The default handler prints warnings, and exits at an error.
  llvm.ContextSetDiagnosticHandler(context, [](Llvm::Object, void*) {}, nullptr);
  Llvm::Object buffer = nullptr;
  Llvm::Object module = nullptr;
  char* reason = nullptr;
  if (llvm.CreateMemoryBufferWithContentsOfFile(path.c_str(), &buffer, &reason) != 0 ||
      llvm.ParseBitcodeInContext2(context, buffer, &module) != 0) {
    return;
  }
  for (Llvm::Object next = llvm.GetFirstGlobal(module); next != nullptr;) {
    const Llvm::Object global = std::exchange(next, llvm.GetNextGlobal(next));
    const int linkage = llvm.GetLinkage(global);
    if ((linkage == Llvm::internal_linkage || linkage == Llvm::private_linkage) &&
        llvm.IsGlobalConstant(global) != 0 && llvm.GetFirstUse(global) == nullptr) {
      llvm.DeleteGlobal(global);
    }
  }
  // It was that of a temporary file.
  llvm.SetSourceFileName(module, "", 0);
  if (llvm.WriteBitcodeToFile(module, path.c_str()) != 0) {
    throw base::setup_failure("cannot write '" + path + "'");
  }
}

}  // namespace

std::string pocl_size_name(const bundle::WorkSize& size) {
  return std::to_string(size[0]) + "-" + std::to_string(size[1]) + "-" + std::to_string(size[2]);
}

void specialise_on_pocl(const detail::Built& built, const detail::Request& request) {
  std::set<bundle::WorkSize> sizes;
  for (std::size_t i = 0; i < built.kernels.size(); ++i) {
    bundle::WorkSize required{};
    if (cl_kernel kernel = built.kernels[i].native.get()) {
      detail::api().clGetKernelWorkGroupInfo(kernel, request.device.native(),
                                             CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required,
                                             &required, nullptr);
      const auto& declared = request.variant.kernels[i].local_sizes;
      sizes.insert(declared.begin(), declared.end());
      sizes.insert(required);
    }
  }
  const std::uint64_t limit = request.device.limits.work_group_size;
  std::vector<std::string> forms;
  for (const auto& [x, y, z] : sizes) {
    for (const char* suffix : {"-goffs0-smallgrid", "-goffs0", "-smallgrid", ""}) {
      if (x != 0 && x * y * z <= limit) {
        forms.push_back(pocl_size_name({x, y, z}) + suffix);
      }
    }
  }
  base::set_environment("POCL_BINARY_SPECIALIZE_WG", base::join(forms, ","));
}

void trim_pocl_bitcode(const detail::LiveDevice& device, const std::string& cache_folder) {
  if (!has_quirk(device, devices::Quirk::compiles_at_launch) ||
      !base::has_word(device.type, "cpu")) {
    return;
  }
  void* library = library_of(device.native());
  if (library == nullptr) {
    return;
  }
  const Llvm llvm{library};
  if (!llvm.is_whole) {
    return;
  }
  for (const auto& file :
       std::filesystem::recursive_directory_iterator{base::native_path(cache_folder)}) {
    if (file.path().filename() == "program.bc") {
      remove_unused_constants(llvm, base::path_text(file.path()));
    }
  }
}

}  // namespace clpc::device_tool
