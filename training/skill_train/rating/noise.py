"""Changed copies of graphs, so that no estimate rests on one habit or on variables' names."""

from dataclasses import dataclass

import numpy as np

from skill_lsp.estimate.vocabulary import Vocabulary
from skill_lsp.graph.graph import Labels
from skill_lsp.source.syntax import STORAGES
from skill_train.model.batches import EncodedGraph

_TEXT, _KIND = map(Labels._fields.index, ("text", "kind"))
_HIDEABLE = [*map(Labels._fields.index, ("text", "type", "macro"))]


@dataclass(frozen=True)
class Noise:
    """Shares hidden at random."""

    labels: float = 0.25  # of the texts, types and macros that a graph uses, all their uses
    edges: float = 0.1


class Disguises:
    def __init__(self, vocabulary: Vocabulary, noise: Noise) -> None:
        self._noise = noise
        self._unknown = np.array(vocabulary.unknown)[:, None]
        kinds = [kind for kind in vocabulary.known["kind"] if kind.startswith(STORAGES)]
        numbers = vocabulary.encode([kinds] * len(Labels._fields))[_KIND]
        self._is_variable = np.isin(np.arange(vocabulary.size), numbers)

    def noisy(self, graph: EncodedGraph, random: np.random.Generator) -> EncodedGraph:
        labels, edges = graph[0].copy(), graph[1]
        hidden = random.random(len(self._is_variable)) < self._noise.labels
        shown = labels[_HIDEABLE]
        labels[_HIDEABLE] = np.where(hidden[shown], self._unknown[_HIDEABLE], shown)
        kept = [each[:, random.random(each.shape[1]) >= self._noise.edges] for each in edges]
        return labels, kept

    def renamed(self, graph: EncodedGraph) -> EncodedGraph:
        """As if every variable had been given a name that the vocabulary lacks."""
        labels, (*edges, subtokens) = graph[0].copy(), graph[1]
        is_variable = self._is_variable[labels[_KIND]]
        kept = subtokens[:, ~is_variable[subtokens[0]]]
        is_variable[np.setdiff1d(subtokens[1], kept[1])] = True
        labels[_TEXT, is_variable] = self._unknown[_TEXT]
        return labels, [*edges, kept]
