#include "runtime/recording/serving.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "clpc/error.hpp"
#include "runtime/loading/driver_options.hpp"

namespace clpc::detail {
namespace {

namespace fs = std::filesystem;

std::string why_absent(const std::string& folder, const std::string& key) {
  std::error_code error;
  if (fs::exists(base::native_path(folder + "/" + key + ".json"), error)) {
    return "it is recorded, but not precompiled";
  }
  for (const fs::directory_entry& entry :
       fs::directory_iterator{base::native_path(folder), error}) {
    if (base::starts_with(base::path_text(entry.path().filename()),
                          key.substr(0, bundle::text_key_size))) {
      return "its text is recorded only with other options";
    }
  }
  return error ? "cannot read '" + folder + "': " + error.message()
               : "no program with this text and these included files is recorded";
}

}  // namespace

StoredCode find_code(const std::vector<std::string>& folders, const std::string& key,
                     cl_device_id device,
                     const std::function<void(const StoredCode&, const std::string&)>& accept) {
  const LiveDevice& live = LiveDevice::of(device);
  std::vector<std::string> reasons;
  const auto note = [&](const std::string& reason) {
    if (std::count(reasons.begin(), reasons.end(), reason) == 0) {
      reasons.push_back(reason);
    }
  };
  for (const std::string& folder : folders) {
    const std::string stem = base::join({folder, key}, "/");
    bundle::Variant variant;
    try {
      std::error_code ignored;
      if (!fs::exists(base::native_path(stem + ".clpb"), ignored)) {
        throw Error{why_absent(folder, key)};
      }
      variant = bundle::open_contents(stem + ".clpb", bundle::Purpose::loading).variants[0];
      if (variant.program_digest != key || variant.images.empty()) {
        throw Error{"'" + stem + ".clpb' is not this program's bundle"};
      }
    } catch (const Error& error) {
      note(error.what());
      continue;
    }
    for (const bundle::Image& image : variant.images) {
      try {
        if (const std::string objection = live.objection_to(image); !objection.empty()) {
          throw Error{objection};
        }
        StoredCode code{device, image.name, driver_options(image, {}, live), image.payload.copy(),
                        bundle::read_answers(image.answers)};
        accept(code, stem);
        return code;
      } catch (const Error& error) {
        note(image.name + ": " + error.what());
      }
    }
  }
  throw Error{base::join(reasons, "; "), CL_INVALID_BINARY};
}

Handle<cl_program> load_code(cl_context context, const std::vector<StoredCode>& codes) {
  DeviceList devices;
  std::vector<std::size_t> sizes;
  std::vector<const unsigned char*> binaries;
  for (const StoredCode& code : codes) {
    devices.push_back(code.device);
    sizes.push_back(code.bytes.size());
    binaries.push_back(reinterpret_cast<const unsigned char*>(code.bytes.data()));
  }
  const auto count = static_cast<cl_uint>(codes.size());
  cl_int status = CL_SUCCESS;
  auto program = Handle<cl_program>::adopt(api().clCreateProgramWithBinary(
      context, count, devices.data(), sizes.data(), binaries.data(), nullptr, &status));
  check(status, "give the driver the machine code");
  check(api().clBuildProgram(program.get(), count, devices.data(), codes[0].options.c_str(),
                             nullptr, nullptr),
        "load the machine code");
  // Some drivers report success for code that they did not understand.
  const std::vector<std::string> found = kernel_names(program.get());
  for (const std::string& name : codes[0].about.answers.kernel_names()) {
    if (std::count(found.begin(), found.end(), name) == 0) {
      throw Error{"the driver loaded it, but found no kernel '" + name + "'", CL_INVALID_BINARY};
    }
  }
  return program;
}

}  // namespace clpc::detail
