"""From kernel files to headers: an action for each program and target, and one that joins them."""

load(":actions.bzl", "ATTRIBUTES", "run_clpc")

def _options(ctx):
    package = "/".join([part for part in [ctx.label.workspace_root, ctx.label.package] if part]) or "."
    folders = [package, ctx.bin_dir.path + "/" + package]
    return (
        ["-D" + each for each in ctx.attr.defines] +
        ["-I{}/{}".format(folder, each) for each in ctx.attr.includes for folder in folders] +
        ["-ffile-prefix-map={}/=".format(ctx.bin_dir.path)] +
        ctx.attr.options
    )

def _build_program(ctx, sources, header, data_file):
    name = header.basename[:-len(".hpp")]
    bundles = []
    for index, target in enumerate(ctx.attr.targets):
        bundle = ctx.actions.declare_file("{}.{}.clpb".format(name, index), sibling = header)
        words = ["--name=" + name, "--target=" + target, "-o", bundle.path] + _options(ctx)
        words += [each.path for each in sources]
        run_clpc(ctx, 'clpc "$@"', words, sources + ctx.files.hdrs, [bundle], "OpenclCompile", target)
        bundles.append(bundle)

    whole = ctx.actions.declare_file(name + ".clpb", sibling = header)
    run_clpc(
        ctx,
        'clpc merge -o "$1" "${@:5}"; clpc "$1" -o "$2" --data "$3" --namespace "$4"',
        [whole.path, header.path, data_file.path, ctx.attr.namespace] + [each.path for each in bundles],
        bundles,
        [header, data_file, whole],
        "OpenclEmbed",
    )
    return whole

def _opencl_programs(ctx):
    programs = [ctx.files.srcs] if ctx.attr.program else [[each] for each in ctx.files.srcs]
    if len(programs) != len(ctx.outputs.headers):
        fail("each of srcs must be one file, unless `program` is given")
    bundles = [
        _build_program(ctx, sources, header, data_file)
        for sources, header, data_file in zip(programs, ctx.outputs.headers, ctx.outputs.data_files)
    ]
    return [DefaultInfo(files = depset(bundles))]

opencl_programs = rule(
    implementation = _opencl_programs,
    attrs = ATTRIBUTES | {
        "srcs": attr.label_list(allow_files = True, allow_empty = False),
        "hdrs": attr.label_list(allow_files = True),
        "defines": attr.string_list(),
        "includes": attr.string_list(),
        "options": attr.string_list(),
        "program": attr.string(),
        "namespace": attr.string(),
        "headers": attr.output_list(),
        "data_files": attr.output_list(),
    },
)
