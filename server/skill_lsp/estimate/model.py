"""The RGCN on onnxruntime."""

import json
from hashlib import sha256
from pathlib import Path

import numpy as np

from skill_lsp.estimate.calibration import Calibration
from skill_lsp.estimate.vocabulary import Vocabulary
from skill_lsp.graph.graph import GRAPH_FORMAT, RELATIONS, GraphSettings, ProgramGraph
from skill_lsp.graph.messages import Messages, messages
from skill_lsp.runtime import ModelError, bundled_model, open_session, read_model

MODEL_FORMAT = 1
METADATA_KEY = "skill-lsp"
SOURCE_INPUTS = [f"{name}_{way}" for name in RELATIONS for way in ("forward", "reverse")]


class SkillModel:
    def __init__(self, path: Path | None = None) -> None:
        path = path or bundled_model("skill.onnx")
        content = read_model(path)
        self.name = f"{path.stem}-{sha256(content).hexdigest()[:8]}"
        self._session = open_session(path, content)
        try:
            metadata = json.loads(self._session.get_modelmeta().custom_metadata_map[METADATA_KEY])
            for key, wanted in (("format", MODEL_FORMAT), ("graph_format", GRAPH_FORMAT)):
                if metadata[key] != wanted:
                    raise ModelError(
                        f"{path} has {key.replace('_', ' ')} {metadata[key]}, and this version of"
                        f" skill-lsp needs {wanted}"
                    )
            self.settings = GraphSettings(**metadata["graph"])
            self.vocabulary = Vocabulary(metadata["vocabulary"])
            self.calibration = Calibration(**metadata["calibration"])
        except (KeyError, TypeError, ValueError) as error:
            raise ModelError(f"{path} is not a skill model made by skill-train") from error
        self._slopes = self.calibration.slopes()[None]

    def predict(self, graph: ProgramGraph) -> np.ndarray:
        """The network's outputs: the author's score and the problem's difficulty."""
        return self._run(graph, messages(graph.edges), explain=False)[0]

    def attribute(self, graph: ProgramGraph) -> tuple[np.ndarray, list[np.ndarray]]:
        """The outputs, and for each relation what each edge adds to the rating, in points.

        That is the first-order effect of having the edge: each of its two messages, times the
        rating's gradient where it arrives, less what the mean of the other messages of that
        relation would give in its place.
        """
        passed = messages(graph.edges)
        outputs, scores = self._run(graph, passed, explain=True)
        counts = [len(sources) for sources in passed.sources]
        inboxes = passed.targets * len(counts) + np.arange(len(counts)).repeat(counts)
        means = np.bincount(inboxes, scores * passed.weights)[inboxes]
        others = np.rint(1 / passed.weights) - 1
        points = np.where(others > 0, (scores - means) / np.maximum(others, 1), scores)
        ways = np.split(points, np.cumsum(counts)[:-1])
        return outputs, [there + back for there, back in zip(ways[::2], ways[1::2], strict=True)]

    def _run(
        self, graph: ProgramGraph, passed: Messages, explain: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        feed = dict(zip(SOURCE_INPUTS, passed.sources, strict=True))
        feed["labels"] = self.vocabulary.encode(graph.labels)
        feed["targets"] = passed.targets[:, None]
        feed["weights"] = passed.weights[:, None]
        feed["slopes"] = self._slopes
        feed["explain"] = np.array(explain)
        outputs, scores = self._session.run(["outputs", "scores"], feed)
        return outputs[0], scores
