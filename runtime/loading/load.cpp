#include "runtime/loading/load.hpp"

#include <algorithm>
#include <functional>
#include <optional>

#include "base/log.hpp"
#include "base/text.hpp"
#include "base/this_process.hpp"
#include "clpc/error.hpp"
#include "devices/fit.hpp"
#include "devices/vendor_options.hpp"
#include "runtime/loading/driver_options.hpp"
#include "runtime/loading/machine_cache.hpp"
#include "runtime/loading/verification.hpp"
#include "runtime/opencl/process_end.hpp"
#include "runtime/trace/trace.hpp"
#include "source/image_text.hpp"

namespace clpc::detail {
namespace {

using bundle::ImageKind;

/// Why the caller's options rule out every image but the source; empty if they do not.
std::string unmet_option(const Request& request) {
  const std::vector<bundle::Setting>& built = request.variant.definitions;
  for (const Options::Definition& added : request.added_definitions()) {
    if (std::count(built.begin(), built.end(), bundle::Setting{added.name, source::unused_value}) ==
        0) {
      return "it was not built with " + added.name + "=" + added.value;
    }
  }
  for (const std::string& option : request.options.driver_options()) {
    if (option != "-w" && devices::is_option_for(option, request.device) &&
        !base::has_word(request.variant.options, option)) {
      return "it was not built with " + option;
    }
  }
  return {};
}

/// `clpc sanitize` instruments a program from its source.
bool is_sanitized() {
  return !base::environment("CLPC_LAYER_SANITIZE").empty();
}

using Images = std::vector<std::reference_wrapper<const bundle::Image>>;

/// Not `stable_partition`, for which Clang warns inside libstdc++ 12.
Images in_order_of_loading(const Request& request) {
  Images images;
  for (const bool is_late : {false, true}) {
    for (const bundle::Image& image : request.variant.images) {
      const bool comes_later = is_sanitized() ? image.kind != ImageKind::source
                                              : devices::comes_after_source(image, request.device);
      if (comes_later == is_late) {
        images.emplace_back(image);
      }
    }
  }
  return images;
}

class Loader {
 public:
  Loader(const std::string& program_name, const Request& request)
      : name_{program_name},
        request_{request},
        only_{request.options.image().empty() ? base::environment("CLPC_IMAGE")
                                              : request.options.image()},
        unmet_option_{unmet_option(request)} {}

  Loaded load() {
    loaded_.missing_feature = missing_feature(request_.variant, request_.device);
    for (const bundle::UnknownImage& unknown : request_.variant.unknown_images) {
      pass_over(unknown.image.name, "this runtime is older than that kind of image");
    }
    for (const bundle::Image& image : request_.variant.images) {
      if (only_.empty() && devices::comes_after_source(image, request_.device)) {
        say(image.name + " comes after any source, since this driver makes better code from that");
      }
    }
    bool cache_was_tried = is_sanitized();
    for (const bundle::Image& image : in_order_of_loading(request_)) {
      if (image.kind != ImageKind::machine_code && !std::exchange(cache_was_tried, true) &&
          try_cache()) {
        return std::move(loaded_);
      }
      if (std::string reason = objection(image); !reason.empty()) {
        pass_over(image.name, std::move(reason));
      } else if (try_image(image)) {
        fill_cache(image);
        return std::move(loaded_);
      }
    }
    give_up();
  }

 private:
  std::string objection(const bundle::Image& image) const {
    if (!base::starts_with(image.name, only_)) {
      return (request_.options.image().empty() ? "CLPC_IMAGE asks for '"
                                               : "the options ask for '") +
             only_ + "'";
    }
    return image.kind == ImageKind::source || unmet_option_.empty()
               ? request_.device.objection_to(image)
               : unmet_option_;
  }

  bool try_image(const bundle::Image& image) {
    const trace::Moment start = trace::now();
    try {
      loaded_.built = build_image(image, request_);
    } catch (const Error& error) {
      trace::load(name_, image.name, request_.device, start, false);
      if (error.status() != CL_SUCCESS) {
        status_ = error.status();
      }
      pass_over(image.name, error.what());
      return false;
    }
    trace::load(name_, image.name, request_.device, start, true);
    loaded_.image = image.name;
    loaded_.kind = image.kind;
    loaded_.options = image.options;
    say("loaded " + image.name);
    offer_for_verifying(name_, loaded_.built.program.get(), image, request_);
    return true;
  }

  bool try_cache() {
    const std::string reason = only_.empty() || only_ == cache_image
                                   ? MachineCache::objection(request_)
                                   : "only '" + only_ + "' is asked for";
    if (!reason.empty()) {
      miss(reason);
      return false;
    }
    std::optional<CachedProgram> cached;
    try {
      cached = cache_.emplace(request_).find();
      if (!cached || (cached->is_unchecked && request_.has_launchers)) {
        miss("it has no entry for this program, options and driver");
        return false;
      }
    } catch (const Error& error) {
      pass_over(cache_image, error.what());
      return false;
    }
    if (!try_image(cached->image)) {
      cache_->forget();
      return false;
    }
    loaded_.kind = cached->origin;
    if (!cached->image.proven && loaded_.built.kernels.size() > 1) {
      cached->image.proven = true;
      cache_->keep(*cached);
    }
    return true;
  }

  void fill_cache(const bundle::Image& image) {
    if (cache_) {
      const trace::Moment start = trace::now();
      CachedProgram cached{
          {}, image.kind, image.kind == ImageKind::source && !request_.has_launchers};
      cached.image.options = driver_options(image, request_.options, request_.device);
      const std::string problem = loaded_.built.has_kernels()
                                      ? cache_->keep(cached, loaded_.built.program.get())
                                      : "it has no kernel, and so would look like a binary that "
                                        "the driver did not understand";
      trace::store(name_, start);
      say((problem.empty() ? "stored in the cache" : "not stored in the cache: ") + problem);
    }
  }

  /// A cache with no entry is no image that was passed over, unless it is the one asked for.
  void miss(const std::string& reason) {
    if (only_ == cache_image) {
      pass_over(cache_image, reason);
    } else {
      say("not from the cache: " + reason);
    }
  }

  void pass_over(const std::string& image, std::string reason) {
    say("passed over " + image + ": " + reason);
    loaded_.skipped.push_back({image, std::move(reason)});
  }

  void say(const std::string& text) const { base::log(name_ + ": " + text); }

  [[noreturn]] void give_up() const {
    const std::string start =
        "cannot load the program '" + name_ + "' on '" + request_.device.name + "':";
    // The driver's log would only list what follows from this.
    if (!loaded_.missing_feature.empty() && only_.empty() && request_.added_definitions().empty()) {
      throw Error{start + " " + loaded_.missing_feature, status_};
    }
    std::string reasons = loaded_.skipped.empty() ? " it has no image" : "";
    for (const Skipped& each : loaded_.skipped) {
      reasons += "\n  " + each.image + ": " + base::join(base::split(each.reason, "\n"), "\n    ");
    }
    throw Error{start + reasons, status_};
  }

  const std::string& name_;
  const Request& request_;
  const std::string only_;
  const std::string unmet_option_;
  std::optional<MachineCache> cache_;
  Loaded loaded_;
  cl_int status_ = CL_INVALID_BINARY;
};

}  // namespace

Loaded load_best(const std::string& program_name, const Request& request) {
  watch_for_exit(request.device);
  return Loader{program_name, request}.load();
}

}  // namespace clpc::detail
