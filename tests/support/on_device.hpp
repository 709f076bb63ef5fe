// Fixtures for tests that load the current driver into their own process.
#pragma once

#include <string>

#include "clpc/clpc.hpp"
#include "support/drivers.hpp"

namespace clpc::test {

/// The message of the `Error` that the action throws; empty if it throws none.
template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

template <class T, class = void>
inline constexpr bool is_parameter = false;
template <class T>
inline constexpr bool is_parameter<T, std::void_t<decltype(std::declval<T>().argument())>> = true;

/// Launches by name, for kernels that a test compiles while it runs.
class AnyProgram : public Program {
 public:
  AnyProgram(const Bundle& bundle, const Queue& queue, const Options& options = {})
      : Program{bundle, queue, options}, queue_{queue} {}

  /// Takes buffers, `Local`s, launchers' parameter types, and values of the kernel's exact types.
  template <class... Arguments>
  Event run(const std::string& kernel, const Range& range, const Arguments&... arguments) const {
    return launch(index_of(kernel), queue_, range, {pass(arguments).argument()...}, {});
  }

 private:
  std::size_t index_of(const std::string& kernel) const;

  template <class T>
  static Global<const T> pass(const Buffer<T>& buffer) {
    return buffer;
  }
  template <class T>
  static auto pass(const T& argument) {
    if constexpr (is_parameter<T>) {
      return argument;
    } else {
      return Value<T>{argument};
    }
  }

  Queue queue_;
};

class DeviceTest : public CommandTest {
 protected:
  /// Compiles `source`, as test.cl. Throws with clpc's messages if that fails.
  Bundle compile(const std::string& source, Words options = {},
                 const Variables& variables = {}) const;

  /// A copy of the bundle with this device's native images. Made once for each bundle.
  static Bundle with_native_images(const Bundle& bundle);

  /// Oclgrind's compiler defines the macro, though its device does not list the extension.
  bool defines_fp16() const {
    return queue.device().has_extension("cl_khr_fp16") || Driver::current().name == "oclgrind";
  }

  const Queue queue;
};

/// Runs each test once for each image that the driver takes; no other image can stand in for it.
class ImageTest : public DeviceTest, public testing::WithParamInterface<std::string> {
 protected:
  /// Compiles `source` for the image under test, and loads that.
  AnyProgram load(const std::string& source, Words options = {}) const;

  /// Loads the image under test of a program that the build compiled.
  template <class Generated>
  Generated load(const Bundle& bundle) const {
    return {is_native() ? with_native_images(bundle) : bundle, queue, Options{}.image(GetParam())};
  }

  /// What a kernel `k(global int* out)` writes to `count` zeros, from as many work-items.
  std::vector<int> results(const std::string& source, std::size_t count, Words options = {}) const;

  /// A value of `-t` that gives the image under test.
  std::string target() const;

  bool is_native() const { return GetParam().rfind("native", 0) == 0; }
};

std::string name_for_test(const testing::TestParamInfo<std::string>& image);

/// The current driver's images whose names start with any of the prefixes, which spaces separate.
Words images_like(const std::string& prefixes);

#define ON_IMAGES(Suite, prefix)                                                        \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Suite);                                 \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(clpc::test::images_like(prefix)), \
                           clpc::test::name_for_test)

}  // namespace clpc::test
