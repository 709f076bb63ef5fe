/* All that the runtime and generated launchers need of the host's compiler beyond the standard. */
#ifndef CLPC_ATTRIBUTES_H
#define CLPC_ATTRIBUTES_H

/* Marks the functions of clpc.h. */
#if defined(CLPC_BUILDING_SHARED_LIBRARY) && defined(_WIN32)
#define CLPC_API __declspec(dllexport)
#elif defined(CLPC_BUILDING_SHARED_LIBRARY)
#define CLPC_API __attribute__((visibility("default")))
#else
#define CLPC_API
#endif

/* Keeps generated code private to the executable or shared library that holds it. */
#if defined(__GNUC__) && !defined(_WIN32)
#define CLPC_HIDDEN __attribute__((visibility("hidden")))
#else
#define CLPC_HIDDEN
#endif

/* With CLPC_PRIVATE the same holds for clpc's types, and so for all that is instantiated with them.
 */
#if defined(CLPC_PRIVATE) && defined(__GNUC__) && !defined(_WIN32)
#define CLPC_BEGIN_HEADER _Pragma("GCC visibility push(hidden)")
#define CLPC_END_HEADER _Pragma("GCC visibility pop")
#else
#define CLPC_BEGIN_HEADER
#define CLPC_END_HEADER
#endif

#ifdef __GNUC__
#define CLPC_EXTENSION __extension__
#define CLPC_ALIGNED(bytes) __attribute__((aligned(bytes)))
#else
#define CLPC_EXTENSION
#define CLPC_ALIGNED(bytes) __declspec(align(bytes))
#endif

/* Members lose their alignment on purpose here, which GCC would warn of. */
#if defined(__GNUC__) && !defined(__clang__)
#define CLPC_BEGIN_PACKED                                 \
  _Pragma("pack(push, 1)") _Pragma("GCC diagnostic push") \
      _Pragma("GCC diagnostic ignored \"-Wpacked-not-aligned\"")
#define CLPC_END_PACKED _Pragma("GCC diagnostic pop") _Pragma("pack(pop)")
#else
#define CLPC_BEGIN_PACKED _Pragma("pack(push, 1)")
#define CLPC_END_PACKED _Pragma("pack(pop)")
#endif

#ifdef __cplusplus
#define CLPC_EXTERN_C extern "C" CLPC_HIDDEN
#else
#define CLPC_EXTERN_C CLPC_HIDDEN
#endif

/* C99 has neither alignof nor static assertions. */
#define CLPC_ALIGNMENT_OF(type) __alignof(type)
/* NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is a declarator. */
#define CLPC_CHECK(name, condition) typedef char name[(condition) ? 1 : -1]

#endif
