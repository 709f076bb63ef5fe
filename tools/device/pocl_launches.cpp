#include "tools/device/pocl_launches.hpp"

#include <algorithm>
#include <filesystem>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "base/this_process.hpp"
#include "clpc/buffer.hpp"
#include "devices/drivers.hpp"
#include "runtime/loading/build.hpp"
#include "runtime/recording/building.hpp"
#include "tools/device/pocl_binary.hpp"

namespace clpc::device_tool {
namespace {

namespace fs = std::filesystem;
using detail::api;
using detail::check;
using Forms = std::set<std::string>;

/// Which local size PoCL picks depends on its release and on the processor, but not on the kernel.
class SizeProbe {
 public:
  explicit SizeProbe(const detail::LiveDevice& device)
      : queue_{device.shared_context(), device.native()} {}

  bundle::WorkSize choice_for(const std::vector<std::uint64_t>& sides) {
    if (kernel_.get() == nullptr) {
      program_ =
          detail::build_unit({false, source, ""}, "", queue_.context(), queue_.device().native());
      kernel_ = detail::create_kernel(program_.get(), "probe");
    }
    const Buffer<std::uint32_t> answer{queue_, 3};
    cl_mem memory = answer.native();
    const std::vector<std::size_t> global{sides.begin(), sides.end()};
    check(api().clSetKernelArg(kernel_.get(), 0, sizeof(cl_mem), static_cast<const void*>(&memory)),
          "set an argument");
    check(api().clEnqueueNDRangeKernel(queue_.native(), kernel_.get(),
                                       static_cast<cl_uint>(global.size()), nullptr, global.data(),
                                       nullptr, 0, nullptr, nullptr),
          "try a recorded range");
    const std::vector<std::uint32_t> local = answer.read(queue_);
    return {local[0], local[1], local[2]};
  }

 private:
  static constexpr const char* source = R"(kernel void probe(global uint* answer) {
    if ((get_global_id(0) | get_global_id(1) | get_global_id(2)) == 0) {
      vstore3((uint3)(get_local_size(0), get_local_size(1), get_local_size(2)), 0, answer);
    }
  })";

  Queue queue_;
  detail::Handle<cl_program> program_;
  detail::Handle<cl_kernel> kernel_;
};

Forms forms_of(cl_kernel kernel, const std::set<recording::Range>& ranges,
               const detail::LiveDevice& device, SizeProbe& probe) {
  bundle::WorkSize required{};
  api().clGetKernelWorkGroupInfo(kernel, device.native(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                 sizeof required, &required, nullptr);
  Forms forms;
  for (const recording::Range& range : ranges) {
    bundle::WorkSize local{1, 1, 1};
    std::copy(range.local.begin(), range.local.end(), local.begin());
    if (range.local.empty()) {
      local = required[0] != 0 ? required : probe.choice_for(range.global);
    }
    // Another device may have allowed more.
    const std::uint64_t limit = device.limits.work_group_size;
    if (*std::max_element(local.begin(), local.end()) <= limit &&
        local[0] * local[1] * local[2] <= limit) {
      forms.insert(pocl_size_name(local) + (range.has_offset ? "" : "-goffs0") +
                   (range.is_small() ? "-smallgrid" : ""));
    }
  }
  return forms;
}

/// PoCL takes one list of forms for all kernels, and compiles those that its cache lacks. So each
/// that is not wanted gets a link to the kernel's general form, which is compiled first.
std::vector<fs::path> add_placeholders(const std::map<std::string, Forms>& wanted, const Forms& all,
                                       const std::string& cache_folder) {
  std::vector<fs::path> links;
  for (const auto& file : fs::recursive_directory_iterator{base::native_path(cache_folder)}) {
    for (const auto& [kernel, forms] : wanted) {
      for (const std::string& form : all) {
        if (file.path().filename() == "program.bc" && forms.count(form) == 0) {
          links.push_back(file.path().parent_path() / kernel / form);
        }
      }
    }
  }
  std::error_code ignored;  // Without a link, there is only more to compile.
  for (const fs::path& link : links) {
    fs::create_directories(link.parent_path(), ignored);
    fs::create_directory_symlink("0-0-0", link, ignored);
  }
  return links;
}

}  // namespace

bool compile_launches_on_pocl(cl_program program, const recording::Ranges& ranges,
                              const detail::LiveDevice& device, const std::string& cache_folder) {
  if (!has_quirk(device, devices::Quirk::compiles_at_launch)) {
    return false;
  }
  SizeProbe probe{device};
  std::map<std::string, Forms> wanted;
  Forms all;
  for (const std::string& name : detail::kernel_names(program)) {
    Forms& forms = wanted[name];
    if (const auto launched = ranges.find(name); launched != ranges.end()) {
      forms = forms_of(detail::create_kernel(program, name).get(), launched->second, device, probe);
      all.insert(forms.begin(), forms.end());
    }
  }
  base::set_environment("POCL_BINARY_SPECIALIZE_WG", base::join({all.begin(), all.end()}, ","));
  const std::vector<fs::path> links = add_placeholders(wanted, all, cache_folder);
  if (links.empty()) {
    return false;
  }
  detail::program_binary(program, device.native());
  std::error_code ignored;
  for (const fs::path& link : links) {
    fs::remove(link, ignored);
  }
  return true;
}

}  // namespace clpc::device_tool
