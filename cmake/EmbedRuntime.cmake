# Joins the archives LIBRARY and RUNTIME into LIBRARY, with the tools AR, NM and OBJCOPY.
#
# A linker keeps one definition of each name. So every name of clpc's gets OWNER as a suffix, or a
# program with two such libraries would mix the parts of two versions of clpc.
cmake_minimum_required(VERSION 3.21)

set(work "${LIBRARY}.clpc")
file(REMOVE_RECURSE "${work}")
file(MAKE_DIRECTORY "${work}")
# A failure must leave no library that seems up to date. ar's scripts also take only plain names.
file(RENAME "${LIBRARY}" "${work}/own.a")
configure_file("${RUNTIME}" "${work}/runtime.a" COPYONLY)

# Runs a tool in the scratch folder, and sets `output` to what it printed.
function(run)
  execute_process(COMMAND ${ARGV} WORKING_DIRECTORY "${work}" OUTPUT_VARIABLE output
                  COMMAND_ERROR_IS_FATAL ANY)
  set(output "${output}" PARENT_SCOPE)
endfunction()

# Appends to `names` those of clpc's that the archive defines with one of nm's `types`.
function(list_names archive types)
  run("${NM}" --portability "${archive}")
  string(REGEX MATCHALL "\n(clpc_|[^\n ]*4clpc)[^\n ]* [${types}]" found "${output}")
  list(TRANSFORM found REPLACE "^\n| .$" "")
  set(names ${names} ${found} PARENT_SCOPE)
endfunction()

# The library's own functions keep their names. Its copies of inline ones are weak, and "n" is the
# name of a group of those.
list_names(runtime.a "BDRTVWnu")
list_names(own.a "VWnu")
list(REMOVE_DUPLICATES names)
string(MAKE_C_IDENTIFIER "${OWNER}" suffix)
list(TRANSFORM names REPLACE ".+" "\\0 \\0.${suffix}\n")
file(WRITE "${work}/names" ${names})

file(WRITE "${work}/script" "CREATE both.a\nADDLIB own.a\nADDLIB runtime.a\nSAVE\nEND\n")
run("${AR}" -M INPUT_FILE "${work}/script")
run("${OBJCOPY}" --redefine-syms=names both.a)
file(RENAME "${work}/both.a" "${LIBRARY}")
file(REMOVE_RECURSE "${work}")
