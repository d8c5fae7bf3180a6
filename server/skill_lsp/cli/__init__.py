"""The `skill-lsp` command. Each subcommand imports what it needs only when it runs."""

import os
import sys


def main() -> None:
    # NumPy would start a thread for each core, and no matrix here is large enough to use them.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Editors add arguments of their own, such as --clientProcessId.
    if "--stdio" in sys.argv[1:]:
        from skill_lsp.lsp import serve

        serve()
    else:
        from skill_lsp.cli.commands import run

        run()
