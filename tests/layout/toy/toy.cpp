// All that a new target takes: this folder, and one row. `toy:PLATFORM` makes an image for that
// platform alone, in which FACTOR is 6.
#include "compiler/targets/listing.hpp"
#include "tools/clpc/commands.hpp"

namespace {

using namespace clpc;
using namespace clpc::compiler;

class Toy : public Target {
 public:
  explicit Toy(std::string platform) : platform_{std::move(platform)} {}

  std::string name() const override { return "toy:" + platform_; }
  Environment environment(std::ostream& /*log*/) const override { return Environment::typical(); }

  std::vector<bundle::Image> build(const Job& job, std::ostream& /*log*/) const override {
    bundle::Image image = job.variant.images.back();
    image.name = name();
    image.preference = 1;
    image.conditions = {{"platform_name", platform_}};
    image.payload = bundle::Payload::of("#define FACTOR 6\n" + image.payload.copy());
    return {image};
  }

 private:
  std::string platform_;
};

Targets make_toy(const std::string& argument, const ToolSettings& /*settings*/) {
  return {std::make_shared<Toy>(argument)};
}

}  // namespace

int main(int argc, char** argv) {
  TargetTable table = shipped_targets();
  table.push_back(
      {"toy",
       make_toy,
       "toy:PLATFORM",
       "a toy",
       "Oclgrind",
       {{"toy", [](const bundle::Image& image) { return image.name.starts_with("toy:"); },
         show_text}}});
  return tools::run_clpc({argv + 1, argv + argc}, table);
}
