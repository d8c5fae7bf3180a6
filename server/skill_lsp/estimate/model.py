"""The RGCN on onnxruntime."""

import json
from base64 import b64decode
from hashlib import sha256
from pathlib import Path

import numpy as np

from skill_lsp.estimate.calibration import Calibration
from skill_lsp.estimate.gates import EdgeGates
from skill_lsp.estimate.patterns import known_patterns, pattern_keys, share_out
from skill_lsp.estimate.vocabulary import Vocabulary
from skill_lsp.graph.graph import GRAPH_FORMAT, RELATIONS, GraphSettings, ProgramGraph
from skill_lsp.graph.messages import Messages, messages
from skill_lsp.runtime import ModelError, bundled_model, open_session, read_model

MODEL_FORMAT = 2
METADATA_KEY = "skill-lsp"
_FORMAT_1_SOURCES = [f"{name}_{way}" for name in RELATIONS for way in ("forward", "reverse")]


class SkillModel:
    def __init__(self, path: Path | None = None) -> None:
        path = path or bundled_model("skill.onnx")
        content = read_model(path)
        self.name = f"{path.stem}-{sha256(content).hexdigest()[:8]}"
        self._session = open_session(path, content)
        try:
            metadata = json.loads(self._session.get_modelmeta().custom_metadata_map[METADATA_KEY])
            readable = {"format": range(1, MODEL_FORMAT + 1), "graph_format": [GRAPH_FORMAT]}
            for key, numbers in readable.items():
                if metadata[key] not in numbers:
                    raise ModelError(
                        f"{path} has {key.replace('_', ' ')} {metadata[key]}, and this version of"
                        f" skill-lsp needs {max(numbers)}"
                    )
            self.settings = GraphSettings(**metadata["graph"])
            self._format = metadata["format"]
            patterns = np.frombuffer(b64decode(metadata.get("patterns", "")), "<i8")
            self.vocabulary = Vocabulary(metadata["vocabulary"], patterns)
            self.calibration = Calibration(**metadata["calibration"])
        except (KeyError, TypeError, ValueError) as error:
            raise ModelError(f"{path} is not a skill model made by skill-train") from error
        self._slopes = self.calibration.slopes()[None]

    def predict(self, graph: ProgramGraph) -> np.ndarray:
        """The network's outputs: the author's score and the problem's difficulty."""
        feed, _ = self._feed(graph, messages(graph.edges), explain=False)
        outputs: np.ndarray = self._session.run(["outputs"], feed)[0][0]
        return outputs

    def attribute(
        self, graph: ProgramGraph, in_place_share: float = 0.3
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        """The outputs, and for each relation what each edge adds to the rating, in points.

        The gradient with all edges in place overstates the strongest edges, and misses how they
        overlap. So it is blended with a second one, taken with those edges mostly faded out.
        """
        passed = messages(graph.edges)
        gates, (feed, keys) = EdgeGates(passed), self._feed(graph, passed, explain=True)
        outputs, scores = self._session.run(None, feed)
        sent = len(passed.sources)  # the scores of messages come before those of patterns
        in_place = gates.points(scores[:sent])
        feed["weights"] = gates.faded_weights(in_place)[:, None]
        faded = gates.points(self._session.run(["scores"], feed)[0][:sent])
        points = in_place_share * in_place + (1 - in_place_share) * faded
        if "patterns" in feed:
            found = self.vocabulary.patterns[feed["patterns"]]
            points += share_out(scores[sent:], found, keys[: len(points)])
        return outputs[0], gates.by_relation(points)

    def _feed(
        self, graph: ProgramGraph, passed: Messages, explain: bool
    ) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """The network's inputs, and the keys of the graph's patterns."""
        labels, keys = self.vocabulary.encode(graph.labels), self.vocabulary.patterns
        feed = {
            "labels": labels,
            "targets": passed.targets[:, None],
            "weights": passed.weights[:, None],
            "slopes": self._slopes,
            "explain": np.array(explain),
        }
        if self._format == 1:
            by_way = np.split(passed.sources, np.cumsum(passed.counts[:-1]))
            feed |= zip(_FORMAT_1_SOURCES, by_way, strict=True)
        else:
            feed["outboxes"] = passed.outboxes
        if len(keys):
            keys = pattern_keys(self.vocabulary, labels, graph.edges)
            feed["patterns"] = known_patterns(self.vocabulary, keys)
        return feed, keys
