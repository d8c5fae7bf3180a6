"""The settings of a training run."""

from dataclasses import dataclass, field
from typing import Any

import cattrs

from skill_train.model.loop import Schedule
from skill_train.model.network import Refinements, Shape
from skill_train.rating.objective import Mix


@dataclass(frozen=True)
class Recipe:
    """Each value was chosen on validation authors; the model card has the comparisons."""

    shape: Shape = field(default=Shape(width=16, layers=1, pooled=48, dropout=0.0))
    refinements: Refinements = field(default=Refinements(False, maximum=True, label_rate=4.0))
    schedule: Schedule = field(default=Schedule(steps=8000, learning_rate=8e-3))
    mix: Mix = field(default=Mix())
    fewest_authors: int = 15  # who must use a label or a pattern for the model to know it
    pattern_share: float = 0.5  # of the outputs; the rest is read from the nodes' states

    @property
    def options(self) -> tuple[int, ...]:
        """Those that users choose."""
        return self.schedule.steps, self.schedule.seed, self.fewest_authors


def stored_recipe(stored: dict[str, Any]) -> Recipe:
    """Runs of version 0.1 have no patterns."""
    return cattrs.structure({"pattern_share": 0} | stored, Recipe)
