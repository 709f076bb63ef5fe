#include "compiler/targets/listing.hpp"

#include <filesystem>

#include "base/files.hpp"
#include "base/process/child.hpp"
#include "base/process/installed.hpp"
#include "base/process/scratch.hpp"
#include "base/text.hpp"
#include "compiler/targets/spirv/binary/validation.hpp"

namespace clpc::compiler {
namespace {

/// Runs `command` on a file of the bytes, which it names last, and gives what it printed.
std::string run_disassembler(std::vector<std::string> command,
                             const std::vector<std::string>& folders, const char* package,
                             const std::string& bytes) {
  const std::string name = command[0];
  command[0] = process::find_program(name, folders);
  if (command[0].empty()) {
    throw base::setup_failure(name + " is not on PATH; " + package);
  }
  const process::ScratchFolder scratch;
  base::write_file(scratch / "image", bytes);
  command.push_back(scratch / "image");
  const process::Outcome outcome = process::run_program(command);
  if (!outcome.succeeded()) {
    throw base::setup_failure(outcome.failure_text(name));
  }
  return base::replaced(outcome.output, scratch / "image", "image");
}

}  // namespace

std::string show_text(const std::string& bytes) {
  return bytes.substr(0, bytes.find('\0'));
}

std::string show_spirv(const std::string& bytes) {
  return spirv::disassemble(spirv::words_of(bytes));
}

std::string show_cubin(const std::string& bytes) {
  const std::string cuda = process::variable("CUDA_PATH");
  return run_disassembler({"nvdisasm", "--print-code", "--print-line-info"},
                          std::vector<std::string>(cuda.empty() ? 0 : 1, cuda + "/bin"),
                          "the CUDA Toolkit has it", bytes);
}

std::string show_code_object(const std::string& bytes) {
  return run_disassembler({"llvm-objdump", "--disassemble", "--line-numbers", "--source"},
                          {CLPC_LLVM_PROGRAMS}, "on Debian, install llvm-22", bytes);
}

std::string show_zebin(const std::string& bytes) {
  if (!base::contains(bytes, ".ze_info")) {
    throw base::setup_failure("the image is in a driver's own format, which clpc cannot show");
  }
  const process::ScratchFolder dump;
  const std::string messages = run_disassembler({"ocloc", "disasm", "-dump", dump.path(), "-file"},
                                                {}, "on Debian, install intel-opencl-icd", bytes);
  std::string text;
  for (const std::filesystem::path file : process::matching_paths(dump.path(), "/.text.*.asm")) {
    text +=
        "// kernel " + file.stem().extension().string().substr(1) + "\n" + base::read_file(file);
  }
  if (text.empty()) {
    throw base::setup_failure("ocloc gave no assembly; on Debian, install libigc-dev. It said: " +
                              base::trimmed(messages));
  }
  return text;
}

}  // namespace clpc::compiler
