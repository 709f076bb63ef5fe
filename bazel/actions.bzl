"""Running clpc in an action."""

ATTRIBUTES = {
    "targets": attr.string_list(mandatory = True, allow_empty = False),
    "tools": attr.label_list(allow_files = True, cfg = "exec"),
    "_clpc": attr.label(default = Label("//:bin/clpc"), allow_single_file = True, cfg = "exec"),
    "_toolchain": attr.label(default = Label("//:toolchain"), cfg = "exec"),
}

def run_clpc(ctx, script, arguments, inputs, outputs, mnemonic, target = ""):
    """Adds an action that runs a shell script, in which the function `clpc` is the release's.

    Args:
      ctx: the rule's context.
      script: the commands.
      arguments: the script's arguments.
      inputs: the files that it reads.
      outputs: the files that it writes.
      mnemonic: the kind of action.
      target: the value of -t, if it compiles.
    """

    # What a driver makes depends on the machine, and not only on the inputs.
    needs_driver = target.split(":")[0] == "native"

    # clpc finds no vendor's tool but those that are declared.
    path = ":".join([each.dirname for each in ctx.files.tools if each.basename in ["ptxas", "ocloc"]])
    ctx.actions.run_shell(
        command = 'set -e; clpc() { PATH=$CLPC_PATH "$CLPC" "$@"; }; ' + script,
        arguments = arguments,
        inputs = inputs,
        outputs = outputs,
        tools = [ctx.file._clpc] + ctx.files._toolchain + ctx.files.tools,
        env = {"CLPC": ctx.file._clpc.path, "CLPC_PATH": path + (":/usr/bin" if needs_driver else ""), "CLPC_CACHE_DIR": ""},
        use_default_shell_env = True,
        execution_requirements = {"local": "", "no-cache": ""} if needs_driver else {},
        mnemonic = mnemonic,
        progress_message = "clpc: {} {}".format(outputs[0].short_path, target),
    )
