#include "compiler/random/macro_programs.hpp"

#include <random>

namespace clpc::test::random {
namespace {

/// `@` stands for 2, 4 or 8, or a macro that gives it, and `$` for a suffix that makes names
/// unique. Each defines `uint f$(uint x)`.
constexpr const char* positions[] = {
    "#pragma pack(push, @)\nstruct S$ { char c; long l; };\n#pragma pack(pop)\n"
    "uint f$(uint x) { return x + sizeof(struct S$); }",
    "#pragma pack(@)\nstruct S$ { char c; long l; };\n#pragma pack()\n"
    "uint f$(uint x) { return x + __builtin_offsetof(struct S$, l); }",
    "PRAGMA(pack(push, @))\nstruct S$ { char c; long l; };\nPRAGMA(pack(pop))\n"
    "uint f$(uint x) { return x + sizeof(struct S$); }",
    "#pragma pack(push, \\\n@)\nstruct S$ { char c; long l; };\n#pragma pack(pop)\n"
    "uint f$(uint x) { return x * sizeof(struct S$); }",
    "uint f$(uint x) {\n#pragma unroll @\nfor (int i = 0; i < 9; ++i) x = x * 3 + i;\nreturn x; }",
    "uint f$(uint x) {\n#pragma clang loop unroll_count(@)\n"
    "for (int i = 0; i < 9; ++i) x += x >> 1;\nreturn x; }",
    "#if @ == 2\n#pragma pack(push, 1)\n#else\n#pragma pack(push, 4)\n#endif\n"
    "struct S$ { char c; long l; };\n#pragma pack(pop)\n"
    "uint f$(uint x) { return x + sizeof(struct S$); }",
    "#define KEPT$ 1\n#pragma push_macro(\"KEPT$\")\n#undef KEPT$\n#define KEPT$ 2\n"
    "#if @ > 2\n#pragma pop_macro(\"KEPT$\")\n#endif\nuint f$(uint x) { return x + KEPT$; }",
    "struct __attribute__((aligned(@))) S$ { char c; };\n"
    "uint f$(uint x) { return x + sizeof(struct S$); }",
    "typedef char V$ __attribute__((ext_vector_type(@)));\nuint f$(uint x) { return x + "
    "sizeof(V$); }",
    "uint f$(uint x) { uint a[@] = {1}; return x + sizeof a; }",
    "uint f$(uint x) { uint a[9] = {[@] = 7}; return a[x % 9]; }",
    "enum { E$ = @, NEXT$ };\nuint f$(uint x) { return x * NEXT$; }",
    "constant uint table$[] = {1, @};\nuint f$(uint x) { return table$[x & 1]; }",
    "uint f$(uint x) { switch (x % 9) { case @: return 1; default: return x; } }",
    "uint f$(uint x) { return x << @; }",
    "uint f$(uint x) { return x + vec_step(JOIN(int, @)); }",
    "uint f$(uint x) { return x + JOIN(1, @); }",
    "uint f$(uint x) { uint v2 = 1, v4 = 5, v8 = 9; return x + JOIN(v, @); }",
    "uint f$(uint x) { return x + QUOTE(@)[0]; }",
    "uint f$(uint x) { return x + ((uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, "
    "5)).JOIN(s, @); }",
    "#line @\nuint f$(uint x) { return x + __LINE__; }",
    "uint f$(uint x) { return x +\n#include QUOTE(JOIN(value, @).h)\n; }",
};

constexpr const char* device_macros[] = {
    "cl_khr_fp16",         "cl_khr_fp64",       "cl_intel_subgroups",      "cl_amd_media_ops",
    "cl_khr_depth_images", "__IMAGE_SUPPORT__", "__ENDIAN_LITTLE__",       "__SPIR__",
    "__x86_64__",          "__AMDGCN__",        "POCL_DEVICE_ADDRESS_BITS"};

/// `@` stands for one of those.
constexpr const char* conditions[] = {
    "#ifdef @",
    "#ifndef @",
    "#if defined @",
    "#if @",
    "#if @ == 64",
    "#if 0\n#elif !defined(@)",
    "#define ALIAS$ @\n#if ALIAS$",
    "#if JOIN(0, 0) + (defined(@) && __OPENCL_VERSION__ >= 200)",
    "#pragma push_macro(\"@\")\n#undef @\n#pragma pop_macro(\"@\")\n#ifdef @",
    "#if __OPENCL_VERSION__ < 300",
    "#if __has_builtin(__builtin_elementwise_clzg)",
    "#if __has_attribute(intel_reqd_sub_group_size)",
    "#ifdef HALF_MAX",
};

constexpr const char* helper_macros = R"(#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define TEXT(a) #a
#define QUOTE(a) TEXT(a)
#define DO_PRAGMA(a) _Pragma(#a)
#define PRAGMA(a) DO_PRAGMA(a)
#ifndef VENDOR
#define VENDOR 8
#endif
)";

std::string with(std::string text, char mark, const std::string& value) {
  for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos; at += value.size()) {
    text.replace(at, 1, value);
  }
  return text;
}

template <std::size_t count>
std::string one_of(const char* const (&all)[count], std::mt19937& random) {
  return all[random() % count];
}

std::string dependent_function(std::mt19937& random) {
  const std::string position = one_of(positions, random) + "\n";
  const std::string macro = one_of(device_macros, random);
  const std::string condition = with(one_of(conditions, random), '@', macro) + "\n";
  switch (random() % 8) {
    case 0:
      return "uint f$(uint x) { return x + sizeof(QUOTE(" + macro + ")); }\n";
    case 1:
    case 2:
      return condition + "#define M$ 2\n#else\n#define M$ 4\n#endif\n" + with(position, '@', "M$");
    case 3:
      return condition + "#define M$ 8\n" + with(position, '@', "M$") + "#else\n#define M$ 2\n" +
             with(position, '@', "M$") + "#endif\n";
    default:
      return with(position, '@', "VENDOR");
  }
}

}  // namespace

MacroProgram generate_with_macros(unsigned seed) {
  std::mt19937 random{seed};
  MacroProgram program{helper_macros, {{"value2.h", "20"}, {"value4.h", "40"}, {"value8.h", "80"}}};
  std::string body;
  // Mostly one, since a second use could tell two images apart where the first does not.
  const unsigned count = random() % 3 == 0 ? 2 + random() % 2 : 1;
  for (unsigned i = 0; i < count; ++i) {
    const std::string number = std::to_string(i);
    const std::string function = with(dependent_function(random), '$', number);
    const std::string header = std::to_string(seed) + "_" + number + ".h";
    if (const unsigned place = random() % 3; place == 0) {
      program.source += function;
    } else {
      program.headers[header] = (place == 1 ? "#pragma GCC system_header\n" : "") + function;
      program.source += "#include \"" + header + "\"\n";
    }
    body += with("  out[id * 3 + $] = f$(id + in[1]);\n", '$', number);
  }
  program.source +=
      "kernel void k(global uint* out, constant uint* in) {\n  uint id = get_global_id(0);\n" +
      body + "}\n";
  return program;
}

}  // namespace clpc::test::random
