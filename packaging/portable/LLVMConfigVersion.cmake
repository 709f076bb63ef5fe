include("${CLPC_RELEASE_LIBRARIES}/usr/lib/llvm-22/cmake/LLVMConfigVersion.cmake")
