"""From a recording to a folder to replay: an action for each program and target."""

load(":actions.bzl", "ATTRIBUTES", "run_clpc")

# $1 is the target, $2 the bundle, $3 a list of the units that it links, and the rest are its files.
_PRECOMPILE = """
folder=$2.recording; mkdir "$folder"; trap 'rm -r "$folder"' EXIT
mkdir "$folder/files"
for file in "${@:4}"; do
  if [[ $file =~ /files/[0-9a-f]{32}[.] ]]; then cp -L "$file" "$folder/files"; else cp -L "$file" "$folder"; fi
done
clpc precompile "$folder" -j 1 -t "$1" 2>"$folder/log" || { cat "$folder/log" >&2; exit 1; }
mv "$folder"/*.clpb "$2"
(cd "$folder" && shopt -s nullglob && echo *.unit) >"$3"
"""

# $1 is the folder, and the rest go into it. Each unit's file names the programs that link it.
_GATHER = """
mkdir -p "$1"
for file in "${@:2}"; do
  name=${file##*/}
  if [[ $name == *.units ]]; then
    for unit in $(<"$file"); do echo "${name%%.*}" >>"$1/$unit"; done
  elif [[ $file =~ /files/[0-9a-f]{32}[.] ]]; then
    mkdir -p "$1/files" && cp -L "$file" "$1/files"
  else
    cp -L "$file" "$1"
  fi
done
"""

def _precompile(ctx, key, files):
    stem = "{}.parts/{}".format(ctx.label.name, key)
    bundles = []
    units = []
    for index, target in enumerate(ctx.attr.targets):
        bundles.append(ctx.actions.declare_file("{}.{}.clpb".format(stem, index)))
        units.append(ctx.actions.declare_file("{}.{}.units".format(stem, index)))
        outputs = [bundles[-1], units[-1]]
        words = [target] + [each.path for each in outputs + files]
        run_clpc(ctx, _PRECOMPILE, words, files, outputs, "OpenclPrecompile", target)
    whole = ctx.actions.declare_file(stem + ".clpb")
    words = [each.path for each in [whole] + bundles]
    run_clpc(ctx, 'clpc merge -o "$@"', words, bundles, [whole], "OpenclMerge")
    return [whole, units[0]]

def _opencl_recording(ctx):
    programs = {}

    # Only a program's .json file tells which texts are its own, and a rule cannot read that.
    texts = []
    for file in ctx.files.srcs:
        if len(file.basename.split(".")[0]) == 32 and file.dirname.endswith("/files"):
            texts.append(file)
        elif file.extension in ["cl", "spv", "json", "ranges"]:
            programs.setdefault(file.basename.split(".")[0], []).append(file)
    if not programs:
        fail("srcs has no recorded program")
    parts = list(texts)
    for key, files in programs.items():
        parts += files + _precompile(ctx, key, files + texts)
    folder = ctx.actions.declare_directory(ctx.label.name)
    run_clpc(ctx, _GATHER, [each.path for each in [folder] + parts], parts, [folder], "OpenclGather")
    return [DefaultInfo(files = depset([folder]), runfiles = ctx.runfiles(files = [folder]))]

opencl_recording = rule(
    doc = "A folder of this name with the recording's files, and a bundle for each program.",
    implementation = _opencl_recording,
    attrs = ATTRIBUTES | {
        "srcs": attr.label_list(allow_files = True, allow_empty = False),
        "targets": attr.string_list(default = ["recorded"], allow_empty = False),
    },
)
