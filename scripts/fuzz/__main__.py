"""`pip install atheris`, then `python -m scripts.fuzz TARGET DIR` from the checkout's root.

DIR holds seed files and receives new ones. Real inputs make the best seeds. libFuzzer's options,
such as -max_total_time=600, apply.
"""

import sys
from importlib import import_module
from pathlib import Path

import atheris

TARGETS = ("core", "statements", "samples", "layouts", "archives", "table")

if len(sys.argv) < 3 or sys.argv[1] not in TARGETS:
    sys.exit(f"{__doc__}\nTARGET is one of: {', '.join(TARGETS)}.")
with atheris.instrument_imports(include=["skill_lsp"]):
    target = import_module(f".{sys.argv.pop(1)}", __package__)
folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
for number, seed in enumerate(target.SEEDS):
    (folder / f"seed-{number}").write_bytes(seed)
atheris.Setup([sys.argv[0], "-timeout=20", *sys.argv[1:]], target.check)
atheris.Fuzz()
