// For random struct types, the host's mirror and the device agree on every size and offset, and
// values survive the round trip. The host program is generated, compiled and run by the test.
#include <random>

#include "support/on_device.hpp"

namespace clpc::test {
namespace {

/// A scalar inside a type, as the kernel and as the host reach it.
struct Leaf {
  std::string device;
  std::string host;
};

struct RandomType {
  std::string name;
  std::vector<Leaf> leaves;
  std::vector<std::string> members;
};

class Generator {
 public:
  explicit Generator(unsigned seed) : random_{seed} {}

  void add_type() {
    RandomType type{"T" + std::to_string(types_.size()), {}, {}};
    const bool is_union = one_in(6);
    const std::string body = members(type, is_union, 1 + pick(5), true);
    definitions_ += std::string{"typedef "} + (is_union ? "union" : "struct") +
                    (one_in(4) ? " __attribute__((packed))" : "") + (one_in(5) ? alignment() : "") +
                    " {" + body + " } " + type.name + ";\n";
    types_.push_back(std::move(type));
  }

  /// For each type, a kernel reports the layout, and adds a value's leaves to the second of two.
  std::string kernels() const {
    std::string text = definitions_;
    for (const RandomType& type : types_) {
      text += "kernel void check_" + type.name + "(global ulong* layout, global " + type.name +
              "* pair, " + type.name + " value) {\n  *layout++ = sizeof(*pair);\n";
      for (const std::string& member : type.members) {
        text += "  *layout++ = (global char*)&pair->" + member + " - (global char*)pair;\n";
      }
      for (const Leaf& leaf : type.leaves) {
        text += "  pair[1]" + leaf.device + " = pair[0]" + leaf.device + " + value" + leaf.device +
                ";\n";
      }
      text += "}\n";
    }
    return text;
  }

  std::string host() const {
    std::string text =
        "#include <cstdio>\n#include \"random.hpp\"\nusing namespace kernels::random;\n"
        "#define CHECK(x) if (!(x)) { std::puts(#x); return 1; }\n"
        "int main() {\n  clpc::Queue queue;\n  const Program program{queue};\n";
    for (const RandomType& type : types_) {
      text += "{\n  std::vector<" + type.name + "> pair(2);\n  " + type.name + " value{};\n";
      std::string checks = "  CHECK(layout[0] == sizeof(" + type.name + "))\n";
      for (std::size_t i = 0; i < type.members.size(); ++i) {
        checks += "  CHECK(layout[" + std::to_string(i + 1) + "] == offsetof(" + type.name + ", " +
                  type.members[i] + "))\n";
      }
      for (std::size_t i = 0; i < type.leaves.size(); ++i) {
        const std::string& leaf = type.leaves[i].host;
        text += "  pair[0]" + leaf + " = " + std::to_string(i % 50) + "; value" + leaf + " = " +
                std::to_string(i % 7 + 1) + ";\n";
        checks += "  CHECK(pair[1]" + leaf + " == " + std::to_string(i % 50 + i % 7 + 1) +
                  " && \"" + type.name + "\")\n";
      }
      text += "  clpc::Buffer<std::uint64_t> sizes{queue, 64};\n  clpc::Buffer<" + type.name +
              "> both{queue, pair};\n"
              "  program.check_" +
              type.name +
              "(queue, clpc::Range{1}.local(1), sizes, both, value);\n"
              "  const auto layout = sizes.read(queue);\n  pair = both.read(queue);\n" +
              checks + "}\n";
    }
    return text + "  std::puts(program.image().c_str());\n}\n";
  }

 private:
  std::size_t pick(std::size_t count) { return random_() % count; }
  bool one_in(std::size_t count) { return pick(count) == 0; }
  std::string alignment() {
    return " __attribute__((aligned(" + std::to_string(1 << pick(6)) + ")))";
  }

  /// Of a union, only the first member's leaves are used.
  std::string members(RandomType& owner, bool is_union, std::size_t count, bool may_nest) {
    std::string text;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; ++i) {
      if (may_nest && one_in(8)) {
        const bool inner_union = one_in(2);
        text += (inner_union ? " union {" : " struct {") + members(owner, inner_union, 2, false) +
                " };";
      } else {
        text += member(owner);
      }
      kept = i == 0 || !is_union ? owner.leaves.size() : kept;
    }
    owner.leaves.resize(kept);
    return text;
  }

  std::string member(RandomType& owner) {
    const Words scalars{"char", "uchar", "short", "ushort", "int",
                        "uint", "long",  "ulong", "float",  "double"};
    const std::pair<const char*, Leaf> widths[] = {
        {"2", {".y", ".y"}}, {"3", {".z", ".z"}}, {"4", {".w", ".w"}}, {"8", {".s7", ".s[7]"}}};
    std::string type = scalars[pick(scalars.size())];
    std::vector<Leaf> leaves{{}};
    if (!types_.empty() && one_in(5)) {
      // Only early types nest, which keeps every type small enough to pass by value.
      const RandomType& inner = types_[pick(std::min<std::size_t>(types_.size(), 4))];
      type = inner.name;
      leaves = {inner.leaves.front(), inner.leaves.back()};
      leaves.resize(std::min(leaves.size(), inner.leaves.size()));
    } else if (one_in(3)) {
      const auto& [width, last] = widths[pick(std::size(widths))];
      type += width;
      leaves = {last};
    }
    const std::string name = "m" + std::to_string(owner.members.size());
    const std::size_t length = one_in(4) ? 1 + pick(3) : 0;
    const std::string path =
        "." + name + (length != 0 ? "[" + std::to_string(length - 1) + "]" : "");
    for (const Leaf& leaf : leaves) {
      owner.leaves.push_back({path + leaf.device, path + leaf.host});
    }
    owner.members.push_back(name);
    return " " + type + " " + name + (length != 0 ? "[" + std::to_string(length) + "]" : "") +
           (one_in(8) ? alignment() : "") + (one_in(10) ? " __attribute__((packed));" : ";");
  }

  std::mt19937 random_;
  std::string definitions_;
  std::vector<RandomType> types_;
};

class RandomLayouts : public CommandTest {};

TEST_F(RandomLayouts, AgreeWithTheDevice) {
  // Each driver gets other types. CLPC_TEST_SEED tries more.
  const char* given = std::getenv("CLPC_TEST_SEED");
  const auto seed =
      static_cast<unsigned>(given != nullptr ? std::stoul(given) : Driver::current().name.size());
  Generator generator{seed};
  for (int i = 0; i < 16; ++i) {
    generator.add_type();
  }
  SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + generator.kernels());
  write("random.cl", generator.kernels());
  write("main.cpp", generator.host());
  write("only_c.c", "#include \"random.h\"\n");
  const std::string include = public_headers();
  ASSERT_THAT(clpc({"random.cl", "-w", "-t", "spirv:1.4", "-o", "random.hpp"}), Succeeds());
  ASSERT_THAT(clpc({"random.cl", "-w", "-t", "spirv:1.4", "-o", "random.h"}), Succeeds());
  EXPECT_THAT(run({"cc", "-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only",
                   include, "only_c.c"}),
              Succeeds());
  ASSERT_THAT(
      run({"c++", "-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Werror", include, "main.cpp",
           built("runtime/libclpc.a"), "-static-libstdc++", "-static-libgcc", "-o", "main"}),
      Succeeds());
  for (const std::string& image :
       Driver::current().takes_spirv ? Words{"source", "spirv:1.4"} : Words{"source"}) {
    const test::Run result = run({"./main"}, {{"CLPC_IMAGE", image}});
    EXPECT_EQ(result.out, image + "\n") << result;
  }
}

}  // namespace
}  // namespace clpc::test
