#pragma once

/// All of `clpc` that needs LLVM. libclpc-compiler.so exports nothing else.
extern "C" [[gnu::visibility("default")]] int clpc_main(int argc, char** argv);
