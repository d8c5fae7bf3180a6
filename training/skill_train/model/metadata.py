"""Changes what a model file says, and nothing that it computes."""

import json
from dataclasses import asdict
from pathlib import Path

import onnx

from skill_lsp.skill.calibration import Calibration
from skill_lsp.skill.model import METADATA_KEY
from skill_lsp.storage import write_whole


def with_calibration(original: Path, calibration: Calibration, copy: Path) -> None:
    model = onnx.load_from_string(original.read_bytes())
    (entry,) = (each for each in model.metadata_props if each.key == METADATA_KEY)
    changes = {"calibration": asdict(calibration), "recipe": None}  # no recipe gives this model
    entry.value = json.dumps(json.loads(entry.value) | changes)
    write_whole(copy, model.SerializeToString())
