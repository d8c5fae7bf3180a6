"""The RGCN on onnxruntime."""

import json
from hashlib import sha256
from pathlib import Path

import numpy as np

from skill_lsp.estimate.calibration import Calibration
from skill_lsp.estimate.gates import EdgeGates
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
        passed = messages(graph.edges)
        return self._run(self._feed(graph, passed), passed.weights, explain=False)[0]

    def attribute(
        self, graph: ProgramGraph, in_place_share: float = 0.3
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        """The outputs, and for each relation what each edge adds to the rating, in points.

        The gradient with all edges in place overstates the strongest edges, and misses how they
        overlap. So it is blended with a second one, taken with those edges mostly faded out.
        """
        passed = messages(graph.edges)
        gates, feed = EdgeGates(passed), self._feed(graph, passed)
        outputs, scores = self._run(feed, passed.weights, explain=True)
        in_place = gates.points(scores)
        _, scores = self._run(feed, gates.faded_weights(in_place), explain=True)
        points = in_place_share * in_place + (1 - in_place_share) * gates.points(scores)
        return outputs, gates.by_relation(points)

    def _feed(self, graph: ProgramGraph, passed: Messages) -> dict[str, np.ndarray]:
        feed = dict(zip(SOURCE_INPUTS, passed.sources, strict=True))
        feed["labels"] = self.vocabulary.encode(graph.labels)
        feed["targets"] = passed.targets[:, None]
        feed["slopes"] = self._slopes
        return feed

    def _run(
        self, feed: dict[str, np.ndarray], weights: np.ndarray, explain: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        feed = feed | {"weights": weights[:, None], "explain": np.array(explain)}
        outputs, scores = self._session.run(["outputs", "scores"], feed)
        return outputs[0], scores
