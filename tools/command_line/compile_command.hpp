// The part of a compile command that needs no compiler: its outputs, and the cache.
#pragma once

#include "base/failure.hpp"
#include "compiler/cache/compile_cache.hpp"
#include "tools/command_line/outputs.hpp"

namespace clpc::tools {

bool is_bundle(const std::string& path);

/// One for each program: for each input, or for all if they are linked. Throws on bad usage.
std::vector<Output> plan_outputs(const Arguments& arguments, const OutputKind& kind);

/// Creates the folder of `--out-dir`, and warns of headers that would clash.
void prepare_output_folder(const Arguments& arguments, const OutputKind& kind, std::ostream& log);

std::string program_name(const Output& output, const Arguments& arguments);

/// `compiler` is from `compiler_identity`. Nothing if the cache is not to be used.
std::optional<CompileCache> cache_for(const Output& output, const std::vector<Input>& inputs,
                                      const Arguments& arguments, const std::string& compiler);

/// Does all of a command's work, if it only compiles and the cache has each program. Otherwise it
/// does and prints nothing. `library` is the compiler that would be used.
std::optional<base::Status> answer_from_cache(const std::vector<std::string>& command,
                                              const std::string& library);

}  // namespace clpc::tools
