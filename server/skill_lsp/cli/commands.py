"""The group of subcommands."""

from importlib import import_module

import click

_COMMANDS = ("forecast",)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"skill_lsp.cli.{cmd_name}"), cmd_name)
        return command


@click.group(cls=_LazyGroup)
@click.version_option(package_name="skill-lsp")
def commands() -> None:
    """Estimate the Codeforces rating behind C++ contest solutions."""


def run() -> None:
    commands(prog_name="skill-lsp")
