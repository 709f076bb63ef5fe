#include "runtime/recording/serving.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "clpc/error.hpp"
#include "devices/driver_settings.hpp"
#include "runtime/loading/driver_options.hpp"
#include "runtime/loading/machine_cache.hpp"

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
                          key.substr(0, recording::text_key_size))) {
      return "its text is recorded only with other options";
    }
  }
  return error ? "cannot read '" + folder + "': " + error.message()
               : "no program with this text and these included files is recorded";
}

StoredCode code_of(const bundle::Image& image, const LiveDevice& device) {
  return {device.native(), image.name, driver_options(image, {}, device), image.payload.copy(),
          recording::read_answers(image.answers)};
}

}  // namespace

void require_plain_settings(const LiveDevice& device) {
  for (const std::string& setting : devices::code_settings(device)) {
    for (const std::string& word : base::split(setting.substr(setting.find('=') + 1))) {
      if (base::starts_with(base::lower_case(word), "-i") || word[0] == '@') {
        throw Error{setting.substr(0, setting.find('=')) + " gives the driver files of its own"};
      }
    }
  }
}

StoredCode find_code(const std::vector<std::string>& folders, const std::string& key,
                     cl_device_id device, const Acceptor& accept) {
  const LiveDevice& live = LiveDevice::of(device);
  std::vector<std::string> reasons;
  const auto note = [&](const std::string& reason) {
    if (std::count(reasons.begin(), reasons.end(), reason) == 0) {
      reasons.push_back(reason);
    }
  };
  for (const std::string& folder : folders) {
    const std::string path = base::join({folder, key + ".clpb"}, "/");
    bundle::Variant variant;
    try {
      if (!base::exists(path)) {
        throw Error{why_absent(folder, key)};
      }
      variant = bundle::open_contents(path, bundle::Purpose::loading).variants[0];
      if (variant.program_digest != key || variant.images.empty()) {
        throw Error{"'" + path + "' is not this program's bundle"};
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
        StoredCode code = code_of(image, live);
        code.folder = folder;
        code.key = key;
        accept(code);
        return code;
      } catch (const Error& error) {
        note(image.name + ": " + error.what());
      }
    }
  }
  throw Error{folders.empty() ? "it is not in this machine's cache" : base::join(reasons, "; "),
              CL_INVALID_BINARY};
}

StoredCode find_code(const std::vector<std::string>& folders, const recording::Recipe& recipe,
                     const std::function<std::optional<recording::Recipe>()>& in_format_1,
                     cl_device_id device, const Acceptor& accept) {
  try {
    return find_code(folders, recipe.key(), device, accept);
  } catch (const Error&) {
    const std::optional<recording::Recipe> old = folders.empty() ? std::nullopt : in_format_1();
    const auto has_it = [key = old ? old->key() : ""](const std::string& folder) {
      return base::exists(folder + "/" + key + ".clpb") ||
             base::exists(folder + "/" + key + ".json");
    };
    if (!old || std::none_of(folders.begin(), folders.end(), has_it)) {
      throw;
    }
    return find_code(folders, old->key(), device, accept);
  }
}

std::optional<StoredCode> find_cached(const std::string& key, cl_device_id device,
                                      const Acceptor& accept) {
  const LiveDevice& live = LiveDevice::of(device);
  if (!MachineCache::objection(live).empty()) {
    return std::nullopt;
  }
  const MachineCache cache{key, live};
  try {
    const std::optional<CachedProgram> cached = cache.find();
    if (!cached) {
      return std::nullopt;
    }
    StoredCode code = code_of(cached->image, live);
    code.key = key;
    accept(code);
    return code;
  } catch (const Error& error) {
    base::log(key + ": passed over the cache: " + error.what());
    cache.forget();
    return std::nullopt;
  }
}

void keep_in_cache(const recording::Recipe& recipe, cl_program program, cl_device_id device,
                   const recording::ImageAnswers& about) {
  const LiveDevice& live = LiveDevice::of(device);
  CachedProgram cached;
  cached.image.options = recipe.binary_options();
  cached.image.answers = write_answers(about);
  const std::string problem = MachineCache{recipe.key(), live}.keep(cached, program);
  base::log(recipe.key() +
            (problem.empty() ? ": stored in the cache" : ": not stored in the cache: ") + problem);
  // These let the next run put off compiling the units.
  cached.image.payload = bundle::Payload::of("");
  for (const std::string& unit : problem.empty() ? about.unit_keys : std::vector<std::string>{}) {
    MachineCache{unit, live}.keep(cached);
  }
}

Handle<cl_program> load_code(cl_context context, const std::vector<StoredCode>& codes) {
  DeviceList devices;
  std::vector<std::string_view> binaries;
  for (const StoredCode& code : codes) {
    devices.push_back(code.device);
    binaries.emplace_back(code.bytes);
  }
  Handle<cl_program> program = load_binaries(context, devices, binaries, codes[0].options);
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
