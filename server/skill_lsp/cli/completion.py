"""`skill-lsp completion`."""

import click


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print a script that sets up tab completion.

    For bash, add this to ~/.bashrc: eval "$(skill-lsp completion bash)"
    """
    from click.shell_completion import shell_complete

    group = context.find_root().command
    shell_complete(group, {}, "skill-lsp", "_SKILL_LSP_COMPLETE", f"{shell}_source")
