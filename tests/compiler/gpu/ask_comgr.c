/* Prints what AMD's code object manager, through which ROCm's OpenCL driver reads every binary,
   finds in one. Usage: ask_comgr FILE.hsaco, or ask_comgr FILE.cl ISA to have it compile first. */
#include <amd_comgr/amd_comgr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MUST(call) ((call) == AMD_COMGR_STATUS_SUCCESS ? (void)0 : fail(#call))

static void fail(const char* what) {
  fprintf(stderr, "%s failed\n", what);
  exit(1);
}

static amd_comgr_data_t read_data(const char* path, amd_comgr_data_kind_t kind) {
  static char bytes[1 << 20];
  FILE* file = fopen(path, "rb");
  if (file == NULL) {
    fail("fopen");
  }
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  amd_comgr_data_t data;
  MUST(amd_comgr_create_data(kind, &data));
  MUST(amd_comgr_set_data(data, size, bytes));
  MUST(amd_comgr_set_data_name(data, "k.cl"));
  return data;
}

static amd_comgr_data_t compile(const char* path, const char* isa) {
  amd_comgr_action_info_t settings;
  MUST(amd_comgr_create_action_info(&settings));
  MUST(amd_comgr_action_info_set_isa_name(settings, isa));
  MUST(amd_comgr_action_info_set_language(settings, AMD_COMGR_LANGUAGE_OPENCL_1_2));
  /* In conda-forge's build, its own precompiled header does not load. */
  const char* built_ins[] = {"-include" CLPC_CLANG_HEADERS "/opencl-c-base.h", "-Xclang",
                             "-fdeclare-opencl-builtins"};
  amd_comgr_data_set_t set;
  MUST(amd_comgr_create_data_set(&set));
  MUST(amd_comgr_data_set_add(set, read_data(path, AMD_COMGR_DATA_KIND_SOURCE)));
  const amd_comgr_action_kind_t steps[] = {AMD_COMGR_ACTION_COMPILE_SOURCE_WITH_DEVICE_LIBS_TO_BC,
                                           AMD_COMGR_ACTION_CODEGEN_BC_TO_RELOCATABLE,
                                           AMD_COMGR_ACTION_LINK_RELOCATABLE_TO_EXECUTABLE};
  for (size_t i = 0; i < sizeof steps / sizeof *steps; ++i) {
    amd_comgr_data_set_t next;
    MUST(amd_comgr_create_data_set(&next));
    MUST(amd_comgr_action_info_set_option_list(settings, built_ins, i == 0 ? 3 : 0));
    MUST(amd_comgr_do_action(steps[i], settings, set, next));
    set = next;
  }
  amd_comgr_data_t data;
  MUST(amd_comgr_action_data_get_data(set, AMD_COMGR_DATA_KIND_EXECUTABLE, 0, &data));
  return data;
}

/* Empty if the map lacks the key. It is valid until the next call. */
static const char* text_at(amd_comgr_metadata_node_t map, const char* key) {
  static char text[256];
  size_t size = sizeof text;
  amd_comgr_metadata_node_t node;
  memset(text, 0, sizeof text);
  if (amd_comgr_metadata_lookup(map, key, &node) == AMD_COMGR_STATUS_SUCCESS) {
    MUST(amd_comgr_get_metadata_string(node, &size, NULL));
    MUST(size < sizeof text ? amd_comgr_get_metadata_string(node, &size, text)
                            : AMD_COMGR_STATUS_ERROR);
  }
  return text;
}

static void for_each(amd_comgr_metadata_node_t map, const char* key,
                     void (*visit)(amd_comgr_metadata_node_t)) {
  amd_comgr_metadata_node_t list;
  size_t count = 0;
  MUST(amd_comgr_metadata_lookup(map, key, &list));
  MUST(amd_comgr_get_metadata_list_size(list, &count));
  for (size_t i = 0; i < count; ++i) {
    amd_comgr_metadata_node_t item;
    MUST(amd_comgr_index_list_metadata(list, i, &item));
    visit(item);
  }
}

/* The hidden ones follow what each compiler's code happens to use. */
static void print_argument(amd_comgr_metadata_node_t argument) {
  const char* keys[] = {".value_kind", ".offset",    ".size",     ".address_space",
                        ".access",     ".type_name", ".is_const", ".pointee_align"};
  if (strncmp(text_at(argument, ".value_kind"), "hidden_", strlen("hidden_")) != 0) {
    for (size_t i = 0; i < sizeof keys / sizeof *keys; ++i) {
      printf(" %s", text_at(argument, keys[i]));
    }
    puts("");
  }
}

static amd_comgr_data_t code_object;

static void print_kernel(amd_comgr_metadata_node_t kernel) {
  amd_comgr_symbol_t descriptor;
  MUST(amd_comgr_symbol_lookup(code_object, text_at(kernel, ".symbol"), &descriptor));
  const char* keys[] = {".name", ".wavefront_size", ".max_flat_workgroup_size",
                        ".group_segment_fixed_size"};
  for (size_t i = 0; i < sizeof keys / sizeof *keys; ++i) {
    printf("%s ", text_at(kernel, keys[i]));
  }
  puts("");
  for_each(kernel, ".args", print_argument);
}

int main(int argc, char** argv) {
  code_object =
      argc > 2 ? compile(argv[1], argv[2]) : read_data(argv[1], AMD_COMGR_DATA_KIND_EXECUTABLE);
  char isa[256] = "";
  size_t size = 0;
  MUST(amd_comgr_get_data_isa_name(code_object, &size, NULL));
  MUST(size < sizeof isa ? amd_comgr_get_data_isa_name(code_object, &size, isa)
                         : AMD_COMGR_STATUS_ERROR);
  puts(isa);
  amd_comgr_metadata_node_t root;
  MUST(amd_comgr_get_data_metadata(code_object, &root));
  for_each(root, "amdhsa.kernels", print_kernel);
  return 0;
}
