# Installs clpc, moves the installation, and builds the samples against it, with native images for
# every driver that the tests have. Takes CLPC_BUILD, SAMPLES, GENERATOR and NVIDIA, a target.
set(here "${CLPC_BUILD}/tests")
set(prefix "${here}/moved préfix")
set(ENV{OCL_ICD_VENDORS} "${here}/vendors/all/")
file(REMOVE_RECURSE "${here}/prefix" "${prefix}" "${here}/samples")

execute_process(COMMAND "${CMAKE_COMMAND}" --install "${CLPC_BUILD}" --prefix "${here}/prefix"
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
file(RENAME "${here}/prefix" "${prefix}")
execute_process(COMMAND "${CMAKE_COMMAND}" -S "${SAMPLES}" -B "${here}/samples" -G "${GENERATOR}"
                        "-DCMAKE_PREFIX_PATH=${prefix}" "-DSAMPLE_TARGETS=native;spirv;${NVIDIA}"
                COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${CMAKE_COMMAND}" --build "${here}/samples" COMMAND_ERROR_IS_FATAL ANY)
