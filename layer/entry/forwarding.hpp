// Defines a function with the signature that OpenCL's headers give it, from its number of
// arguments.
#pragma once

#include <tuple>

namespace clpc::layer {

template <class Function>
struct Signature;

template <class Returned, class... Parameters>
struct Signature<Returned(Parameters...)> {
  using Result = Returned;
  template <std::size_t index>
  using Parameter = std::tuple_element_t<index, std::tuple<Parameters...>>;
};

}  // namespace clpc::layer

// Each gives `X(name, 0), X(name, 1)` and so on.
#define CLPC_EACH_0(X, name)
#define CLPC_EACH_1(X, name) X(name, 0)
#define CLPC_EACH_2(X, name) CLPC_EACH_1(X, name), X(name, 1)
#define CLPC_EACH_3(X, name) CLPC_EACH_2(X, name), X(name, 2)
#define CLPC_EACH_4(X, name) CLPC_EACH_3(X, name), X(name, 3)
#define CLPC_EACH_5(X, name) CLPC_EACH_4(X, name), X(name, 4)
#define CLPC_EACH_6(X, name) CLPC_EACH_5(X, name), X(name, 5)
#define CLPC_EACH_7(X, name) CLPC_EACH_6(X, name), X(name, 6)
#define CLPC_EACH_8(X, name) CLPC_EACH_7(X, name), X(name, 7)
#define CLPC_EACH_9(X, name) CLPC_EACH_8(X, name), X(name, 8)
#define CLPC_EACH_10(X, name) CLPC_EACH_9(X, name), X(name, 9)
#define CLPC_EACH_11(X, name) CLPC_EACH_10(X, name), X(name, 10)
#define CLPC_EACH_12(X, name) CLPC_EACH_11(X, name), X(name, 11)
#define CLPC_EACH_13(X, name) CLPC_EACH_12(X, name), X(name, 12)
#define CLPC_EACH_14(X, name) CLPC_EACH_13(X, name), X(name, 13)

#define CLPC_PARAMETER(name, index) \
  clpc::layer::Signature<decltype(name)>::Parameter<index> argument##index
#define CLPC_ARGUMENT(name, index) argument##index

#define CLPC_FORWARD(name, count, table)                                                         \
  clpc::layer::Signature<decltype(name)>::Result name(CLPC_EACH_##count(CLPC_PARAMETER, name)) { \
    return (table).name(CLPC_EACH_##count(CLPC_ARGUMENT, name));                                 \
  }
