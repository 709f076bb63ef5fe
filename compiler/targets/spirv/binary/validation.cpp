#include "compiler/targets/spirv/binary/validation.hpp"

#include <algorithm>
#include <spirv-tools/libspirv.hpp>

#include "base/failure.hpp"
#include "base/text.hpp"

namespace clpc::compiler::spirv {

Words words_of(const std::string& bytes) {
  Words words(bytes.size() / sizeof(std::uint32_t));
  std::copy_n(bytes.data(), words.size() * sizeof(std::uint32_t),
              reinterpret_cast<char*>(words.data()));
  return words;
}

std::string bytes_of(const Words& words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(std::uint32_t)};
}

std::string find_fault(const Words& module, unsigned minor) {
  constexpr spv_target_env versions[] = {SPV_ENV_UNIVERSAL_1_0, SPV_ENV_UNIVERSAL_1_1,
                                         SPV_ENV_UNIVERSAL_1_2, SPV_ENV_UNIVERSAL_1_3,
                                         SPV_ENV_UNIVERSAL_1_4};
  spvtools::SpirvTools tools{versions[minor]};
  std::string fault = "the validator gave no reason";
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                               const char* message) { fault = base::trimmed(message); });
  const auto is_valid = [&](bool names_ids) {
    spvtools::ValidatorOptions options;
    options.SetFriendlyNames(names_ids);
    // SPIR-V promises only 255, but it is a device's size of arguments that limits a kernel's.
    options.SetUniversalLimit(spv_validator_limit_max_function_args, UINT16_MAX);
    return tools.Validate(module.data(), module.size(), options);
  };
  // Naming every id for the message takes longer than validating, and grows faster than the module.
  return is_valid(false) || is_valid(true) ? "" : fault;
}

std::string disassemble(const Words& module) {
  std::string text;
  if (!spvtools::SpirvTools{SPV_ENV_UNIVERSAL_1_4}.Disassemble(
          module, &text,
          SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES)) {
    throw base::setup_failure("the image is not SPIR-V that can be disassembled");
  }
  return text;
}

}  // namespace clpc::compiler::spirv
