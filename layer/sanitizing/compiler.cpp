#include "layer/sanitizing/compiler.hpp"

#include "base/files.hpp"
#include "base/log.hpp"
#include "base/packing.hpp"
#include "base/process/child.hpp"
#include "base/process/shared_file.hpp"

namespace clpc::layer::sanitizing {

sanitizer::Reply ask_compiler(const sanitizer::Request& request) {
  const auto question = process::SharedFile::in_memory(base::pack(request));
  const auto answer = process::SharedFile::in_memory("");
  // The application may have had any library preloaded.
  const process::Outcome outcome =
      process::run_program({"env", "-u", "LD_PRELOAD", request.settings.compiler, "instrument",
                            question.path(), answer.path()});
  const std::string bytes = base::read_file(answer.path());
  if (bytes.empty()) {
    throw Error{outcome.failure_text("clpc's compiler")};
  }
  auto reply = base::unpack<sanitizer::Reply>(bytes);
  base::log((request.wants_code ? "layer: instrumented " : "layer: read the signature of ") +
            request.kernel + (reply.is_from_cache ? ", from the cache" : ""));
  return reply;
}

}  // namespace clpc::layer::sanitizing
