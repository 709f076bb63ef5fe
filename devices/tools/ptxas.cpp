#include "devices/tools/ptxas.hpp"

#include <algorithm>
#include <cstring>

#include "base/process/installed.hpp"
#include "base/process/scratch.hpp"
#include "base/text.hpp"

namespace clpc::devices {
namespace {

/// The first such number in the text, or "0".
std::string number_before(const std::string& text, const char* unit) {
  const std::size_t end = text.find(unit);
  if (end == std::string::npos) {
    return "0";
  }
  const std::size_t start = text.rfind(' ', end - 1) + 1;
  return text.substr(start, end - start);
}

/// From what `ptxas --verbose` prints, in which each kernel has a paragraph.
std::vector<bundle::KernelUsage> read_usage(const std::string& report) {
  constexpr std::string_view heading = "Compiling entry function '";
  std::vector<bundle::KernelUsage> usage;
  for (std::size_t start = report.find(heading); start != std::string::npos;) {
    start += heading.size();
    const std::size_t end = report.find(heading, start);
    const std::string text = report.substr(start, end - start);
    usage.push_back({text.substr(0, text.find('\'')),
                     {{"registers", number_before(text, " registers")},
                      {"spill_bytes", number_before(text, " bytes spill stores")},
                      {"local_bytes", number_before(text, " bytes smem")},
                      {"private_bytes", number_before(text, " bytes stack frame")}}});
    start = end;
  }
  std::sort(usage.begin(), usage.end(),
            [](const auto& left, const auto& right) { return left.kernel < right.kernel; });
  return usage;
}

}  // namespace

std::string find_ptxas(const std::string& named) {
  if (!named.empty()) {
    if (!process::is_program(named)) {
      throw base::setup_failure("--ptxas names '" + named + "', which is not a program");
    }
    return named;
  }
  const std::string on_path = process::find_program("ptxas");
  const std::string cuda = process::variable("CUDA_PATH");
  return on_path.empty() && !cuda.empty() ? process::find_program("ptxas", {cuda + "/bin"})
                                          : on_path;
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
               const std::string& options, process::TimeLimit limit,
               const std::vector<std::string>& own_options) {
  const process::ScratchFolder scratch;
  base::write_file(scratch / "program.ptx", prepared_for_ptxas(ptx));
  std::vector<std::string> command{ptxas, "--verbose", "--gpu-name", architecture};
  for (const std::string& option : base::split(options)) {
    if (option == "-cl-opt-disable") {
      command.emplace_back("-O0");
    } else if (base::starts_with(option, "-cl-nv-maxrregcount=") ||
               base::starts_with(option, "-cl-nv-opt-level=")) {
      command.push_back("--" + option.substr(std::strlen("-cl-nv-")));
    }
  }
  if (base::contains(ptx, "\t.loc\t")) {
    command.emplace_back("--generate-line-info");
  }
  command.insert(command.end(), own_options.begin(), own_options.end());
  command.insert(command.end(), {scratch / "program.ptx", "-o", scratch / "program.cubin"});
  const process::Outcome outcome = process::run_program(command, limit);
  if (!outcome.succeeded()) {
    throw base::kernel_failure(outcome.failure_text("ptxas"));
  }
  return {base::read_file(scratch / "program.cubin"), read_usage(outcome.output), outcome.output};
}

}  // namespace clpc::devices
