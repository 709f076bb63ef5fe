// Structs whose layouts are easy to get wrong: a few chosen ones, and random ones.
#pragma once

#include <random>

#include "support/workspace.hpp"

namespace clpc::test {

struct FixedLayout {
  const char* declaration;
  /// A byte.
  const char* member;
  int offset;
};

/// Each is 128 bytes long.
inline constexpr FixedLayout fixed_layouts[] = {
    {"struct __attribute__((packed)) { char a; int b; long c; uchar x; char pad[114]; }", "x", 13},
    {"struct { char a; uchar x __attribute__((aligned(64))); }", "x", 64},
    {"struct __attribute__((aligned(128))) { short a; uchar x; }", "x", 2},
    {"struct { char a; float3 b; uchar3 c[3]; long3 d[2]; }", "c[2].z", 42},
    {"struct { char a; struct { short b; uchar x[3]; } c[3][7]; }", "c[2][1].x[1]", 95},
    {"union { struct { char a; long b; } c; uchar x[128]; }", "x[3]", 3},
    {"struct { char a; struct __attribute__((packed)) { char b; int3 c; uchar x; } d; long e[13]; "
     "}",
     "d.x", 18},
};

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

class TypeGenerator {
 public:
  explicit TypeGenerator(unsigned seed) : random_{seed} {}

  void add_type() {
    RandomType type{"T" + std::to_string(types_.size()), {}, {}};
    const bool is_union = one_in(6);
    const std::string body = members(type, is_union, 1 + pick(5), true);
    definitions_ += std::string{"typedef "} + (is_union ? "union" : "struct") +
                    (one_in(4) ? " __attribute__((packed))" : "") + (one_in(5) ? alignment() : "") +
                    " {" + body + " } " + type.name + ";\n";
    types_.push_back(std::move(type));
  }

  void add_type(const FixedLayout& layout) {
    const std::string leaf = std::string{"."} + layout.member;
    types_.push_back({"T" + std::to_string(types_.size()), {{leaf, leaf}}, {}});
    definitions_ += std::string{"typedef "} + layout.declaration + " " + types_.back().name + ";\n";
  }

  const std::vector<RandomType>& types() const { return types_; }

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
      if (i == 0 || !is_union) {
        kept = owner.leaves.size();
      }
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

}  // namespace clpc::test
