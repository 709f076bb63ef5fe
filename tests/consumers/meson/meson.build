project('app', 'cpp', default_options: ['cpp_std=c++17'])

clpc_runtime = dependency('clpc')
clpc = find_program('clpc')

# The depfile names the data file, which has to be the first output.
scale = custom_target(
  input: 'scale.cl',
  output: ['scale_data.cpp', 'scale.hpp'],
  depfile: 'scale.d',
  command: [clpc, '-t', 'native,spirv', '@INPUT@', '--data', '@OUTPUT0@', '-o', '@OUTPUT1@',
            '-MD', '-MF', '@DEPFILE@'],
)
executable('app', 'main.cpp', scale, dependencies: clpc_runtime)
