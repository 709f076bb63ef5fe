// The last stage: each audience's source, and what the targets make of it.
#pragma once

#include "pipeline/audiences.hpp"

namespace clpc::compiler {

/// The whole program for one audience.
struct ProgramText {
  /// For the front end.
  Input input;
  /// The source image.
  std::string source;
  /// Of the files' text, and the same wherever they are.
  std::string digest;
  std::vector<std::string> files;
  std::set<std::string> searched;
};

/// Flattens the files, and links them if there are several. `interfaces` are the files'.
ProgramText program_text(const Audience& audience, const std::vector<Interface>& interfaces,
                         std::ostream& log);

/// Gives the variant its images, the source among them. `texts` are the audiences'. False if it had
/// to go on without some image.
bool add_images(format::Variant& variant, const std::string& name,
                const std::vector<Audience>& audiences, const std::vector<ProgramText>& texts,
                std::ostream& log);

}  // namespace clpc::compiler
