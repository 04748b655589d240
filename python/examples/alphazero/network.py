"""A small network with a policy and a value, and its training, in NumPy."""

import math
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import ludc
import numpy as np
from batched_mcts import Floats
from numpy.typing import NDArray

HIDDEN = (128, 128)
LEARNING_RATE = 2e-3


def encoding_of(game: ludc.Game) -> ludc.Encoding:
    """One network plays every side, so each is shown the game as if they were the first."""
    return ludc.Encoding(game, view="mover", actions="distinct")


class Network:
    """Fully connected layers. The last has a logit for each action, and then one for the value."""

    def __init__(self, parameters: Sequence[Floats]) -> None:
        self.parameters = list(parameters)
        self.layers = list(zip(self.parameters[::2], self.parameters[1::2], strict=True))

    @classmethod
    def untrained(cls, encoding: ludc.Encoding, random: np.random.Generator) -> "Network":
        parameters = []
        for inputs, outputs in pairwise([math.prod(encoding.shape), *HIDDEN, encoding.action_count + 1]):
            parameters += [random.normal(0, inputs**-0.5, (inputs, outputs)), np.zeros(outputs)]
        return cls([parameter.astype(np.float32) for parameter in parameters])

    @classmethod
    def load(cls, path: Path, encoding: ludc.Encoding) -> "Network":
        with np.load(path) as stored:
            network = cls(list(stored.values()))
        sizes = len(network.parameters[0]), len(network.parameters[-1]) - 1
        if sizes != (math.prod(encoding.shape), encoding.action_count):
            raise ValueError(f"{path} was trained on another game, or with other options")
        return network

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez(file, *self.parameters)

    def evaluate(self, observations: Floats, masks: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        return _heads(self._activations(observations)[-1], masks)

    def gradients(
        self, observations: Floats, masks: NDArray[np.bool_], policies: Floats, values: Floats
    ) -> tuple[float, list[Floats]]:
        """The loss on some targets, and its gradient: the policy's cross-entropy plus the value's squared error."""
        *inputs, outputs = self._activations(observations)
        policy, value = _heads(outputs, masks)
        loss = np.mean((value - values) ** 2 - (policies * np.log(policy + 1e-9)).sum(axis=1))
        slopes = np.column_stack([policy - policies, 2 * (value - values) * (1 - value**2)])
        slope = (slopes / len(values)).astype(np.float32)
        gradients: list[Floats] = []
        for given, (weights, _) in zip(reversed(inputs), reversed(self.layers), strict=True):
            gradients[:0] = [given.T @ slope, slope.sum(axis=0)]
            slope = (slope @ weights.T) * (given > 0)
        return float(loss), gradients

    def _activations(self, observations: Floats) -> list[Floats]:
        # The planes are not scaled, and a count or a score can be large.
        activations = [np.arcsinh(observations.reshape(len(observations), -1))]
        for weights, biases in self.layers[:-1]:
            activations.append(np.maximum(activations[-1] @ weights + biases, 0))
        weights, biases = self.layers[-1]
        return [*activations, activations[-1] @ weights + biases]


def _heads(outputs: Floats, masks: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    logits = np.where(masks, outputs[:, :-1], -np.inf)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True), np.tanh(outputs[:, -1])


class Adam:
    """Gradient descent by Kingma and Ba's method, with its usual constants."""

    def __init__(self, parameters: list[Floats]) -> None:
        self.parameters, self.steps = parameters, 0
        self.means = [np.zeros_like(parameter) for parameter in parameters]
        self.squares = [np.zeros_like(parameter) for parameter in parameters]

    def step(self, gradients: list[Floats]) -> None:
        self.steps += 1
        rate = LEARNING_RATE * (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for parameter, mean, square, gradient in zip(self.parameters, self.means, self.squares, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            parameter -= rate * mean / (np.sqrt(square) + 1e-8)
