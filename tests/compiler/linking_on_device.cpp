// Linked files, variants and vendors' definitions mean the same in every image.
#include "support/on_device.hpp"

namespace clpc::test {
namespace {

using testing::ElementsAre;

constexpr const char* shared_header = R"(#pragma once
typedef enum { SMALL = 1, LARGE = 100 } Size;
typedef struct Part { int weight; } Part;
typedef struct {
  Size size;
#ifdef WIDE
  long unused;
#endif
  Part parts[2];
} Crate;
int weigh(Crate crate);
extern constant int table[2];
constant int base = 1000;
inline int twice(int x) { return 2 * x; }
int thrice(int x) { return 3 * x; }
#define MAKE(type) static type get_##type(void) { return VALUE; }
)";

constexpr const char* first_file = R"(#include "shared.h"
#define VALUE 1
#define ONLY_HERE
#undef GIVEN
#undef CHAR_BIT
#pragma pack(1)
MAKE(int)
typedef char number;
typedef struct { number n; int after; } rgb;
enum { lo = 10 };
static constant int weight = 20;
static int helper(void) { return 1; }
#ifndef fallback
static int fallback(void) { return 3; }
#endif
constant int table[2] = {50, 60};
int weigh(Crate crate) { return crate.size * crate.parts[1].weight + helper(); }
kernel void first(global int* out, global rgb* unused) {
  out[0] = helper() + get_int() + fallback() + sizeof(rgb) * 10;
  out[1] = (int2)(lo, 0).lo + weight + twice(1) + thrice(1) + base;
})";

constexpr const char* second_file = R"(#include "shared.h"
#define VALUE 2
#ifdef ONLY_HERE
#error
#endif
MAKE(int)
typedef short number;
typedef struct { number n; int after; } rgb;
enum { lo = 30 };
static constant int weight = 40;
static int helper(void) { return 2; }
#ifndef fallback
static int fallback(void) { return 4; }
#endif
#define WEIGHT weight
static int shadowed(int weight) { return WEIGHT; }
kernel void second(global int* out, global rgb* unused) {
  const Crate crate = {.size = LARGE, .parts = {{0}, {7}}};
  out[2] = helper() + get_int() + fallback() + sizeof(rgb) * 10;
  out[3] = (int2)(lo, 0).lo + WEIGHT + twice(1) + thrice(1) + base;
  out[4] = weigh(crate) + table[1];
  out[5] = GIVEN * CHAR_BIT + shadowed(3);
#ifdef LATE
  out[5] = helper() * LATE;
#endif
  out[6] = __LINE__;
})";

class Linking : public ImageTest {};

TEST_P(Linking, FilesShareOnlyWhatCLinks) {
  write("shared.h", shared_header);
  write("first.cl", first_file);
  const auto results = [&](const AnyProgram& program) {
    const Buffer<int> out{queue, 7};
    program.run("first", 1, out, out);
    program.run("second", 1, out, out);
    return out.read(queue);
  };
  EXPECT_THAT(results(load(second_file, {"first.cl", "-DGIVEN=5", "-DWIDE"})),
              ElementsAre(55, 1035, 88, 1075, 761, 43, 26));
  if (GetParam() == "source") {
    const Options late = Options{}.define("LATE", 9);
    EXPECT_EQ(results({Bundle::open(path("test.clpb")), queue, late})[5], 18);
  }
}

ON_IMAGES(Linking, "");

class LinkingAhead : public ImageTest {};

TEST_P(LinkingAhead, ClassesAndTemplatesLink) {
  write("counter.h", R"(template <class T> T twice(T x) { return x + x; }
    struct Counter { int n; int next() const; int now() const { return n; } };)");
  write("counter.cl", R"(#include "counter.h"
    namespace { int step() { return 5; } }
    int Counter::next() const { return twice(now()) + step(); })");
  EXPECT_THAT(results(R"(#include "counter.h"
    namespace { int step() { return 100; } }
    kernel void k(global int* out) { out[0] = Counter{3}.next() + twice(step()); })",
                      1, {"counter.cl", "-cl-std=CLC++2021"}),
              ElementsAre(211));
}

TEST_P(LinkingAhead, AFilesOwnFunctionDoesNotHideABuiltInFromTheNext) {
  write("own.cl", R"(struct S { int step; };
    static float step(float edge, float x) { return 50; }
    float own(void) { return step(1.0f, 2.0f); })");
  EXPECT_THAT(
      results(
          "float own(void); kernel void k(global int* out) { out[0] = own() + step(1.0f, 2.0f); }",
          1, {"own.cl"}),
      ElementsAre(51));
}

ON_IMAGES(LinkingAhead, "spirv:1.4");

class Definitions : public ImageTest {};

TEST_P(Definitions, FollowTheVariantAndTheVendor) {
  Words options{"--variant=TILE=8,16",
                "-DMAKER=0",
                "--vendor-define=nvidia:MAKER=1",
                "--vendor-define=amd:MAKER=2",
                "--vendor-define=intel:MAKER=3",
                "--vendor-define=pocl:MAKER=4"};
  options.push_back("--target=" + target());
  const Bundle bundle =
      compile("kernel void k(global int* out) { out[0] = TILE * 10 + MAKER; }", options);
  const auto result = [&](Options chosen) {
    const Buffer<int> out{queue, 1};
    AnyProgram{bundle, queue, chosen.image(GetParam())}.run("k", 1, out);
    return out.read(queue)[0];
  };
  // Whoever made the processor, no driver for it is AMD's.
  const int maker =
      std::map<std::string, int>{
          {"oclgrind", 0}, {"nvidia", 1}, {"intel", 3}, {"pocl", 4}, {"pocl7", 4}}
          .at(Driver::current().name);
  EXPECT_EQ(result({}), 80 + maker);
  EXPECT_EQ(result(Options{}.define("TILE", 16)), 160 + maker);
  for (const auto& [name, expected] : {std::pair{"TILE", maker}, {"MAKER", 80}}) {
    const Options other = Options{}.define(name, 0);
    if (GetParam() == "source") {
      EXPECT_EQ(result(other), expected);
    } else {
      EXPECT_THAT(error_of([&] { result(other); }), HasSubstr("it was not built with"));
    }
  }
}

ON_IMAGES(Definitions, "");

}  // namespace
}  // namespace clpc::test
