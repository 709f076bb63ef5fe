#include "process/ptxas.hpp"

#include <unistd.h>

#include "process/scratch.hpp"
#include "system/text.hpp"

namespace clpc::process {

std::string find_ptxas(const std::string& named) {
  if (!named.empty()) {
    if (access(named.c_str(), X_OK) != 0) {
      throw setup_failure("--ptxas names '" + named + "', which is not a program");
    }
    return named;
  }
  const std::string on_path = find_program("ptxas");
  const std::string cuda = detail::environment("CUDA_PATH");
  return on_path.empty() && !cuda.empty() ? find_program("ptxas", {cuda + "/bin"}) : on_path;
}

std::string prepared_for_ptxas(const std::string& ptx) {
  std::string text = ptx.substr(0, ptx.find('\0'));
  const std::size_t name = text.find(" vprintf\n");
  if (name != std::string::npos) {
    const std::size_t line = text.rfind('\n', name) + 1;
    if (text.compare(line, 5, ".func") == 0) {
      text.insert(line, ".extern ");
    }
  }
  return text;
}

Cubin assemble(const std::string& ptxas, const std::string& ptx, const std::string& architecture,
               const std::string& options, TimeLimit limit) {
  const ScratchFolder scratch;
  detail::write_file(scratch / "program.ptx", prepared_for_ptxas(ptx));
  std::vector<std::string> command{ptxas, "--verbose", "--gpu-name", architecture};
  if (detail::has_word(options, "-cl-opt-disable")) {
    command.emplace_back("-O0");
  }
  command.insert(command.end(), {scratch / "program.ptx", "-o", scratch / "program.cubin"});
  const Outcome outcome = run_program(command, limit);
  if (!outcome.succeeded()) {
    throw kernel_failure("ptxas " + (outcome.accident.empty() ? "failed" : outcome.accident) +
                         ":\n" + detail::trimmed(outcome.output));
  }
  return {detail::read_file(scratch / "program.cubin"), outcome.output};
}

}  // namespace clpc::process
