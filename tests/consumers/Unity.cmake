# Compiles the runtime as few files, which saves each test that builds it most of its time.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
