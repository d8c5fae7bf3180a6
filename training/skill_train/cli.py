"""The `skill-train` command."""

from importlib import import_module

import click

# Imported on use: torch alone takes seconds to load.
_COMMANDS = {
    "tables": "labelling.saving:tables",
    "label": "labelling.commands:label",
    "label-contests": "labelling.commands:label_contests",
    "label-submissions": "labelling.commands:label_submissions",
    "label-nicknames": "labelling.commands:label_nicknames",
    "label-anonymous": "labelling.commands:label_anonymous",
    "label-verdicts": "corpus.verdicts:label_verdicts",
    "label-contrasts": "corpus.verdicts:label_contrasts",
    "build": "recipe.commands:build",
    "corpus": "corpus.commands:corpus",
    "train": "rating.commands:train",
    "export": "rating.commands:export",
    "evaluate": "evaluation.commands:evaluate",
    "score": "school.commands:score",
    "techniques": "techniques.commands:techniques",
    "paper": "paper.commands:paper",
    "cost": "cost.commands:cost",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, name = _COMMANDS[cmd_name].split(":")
        try:
            command: click.Command = getattr(import_module(f"skill_train.{module}"), name)
        except ModuleNotFoundError as error:
            raise click.ClickException(
                f"skill-train needs {error.name}. In the project's folder, run:"
                ' pip install ".[train]"'
            ) from error
        return command


@click.group(cls=_LazyGroup)
@click.version_option(package_name="skill-lsp")
def main() -> None:
    """Build corpora, and train, evaluate and export skill-lsp's models."""


if __name__ == "__main__":  # as torchrun starts it
    main()
