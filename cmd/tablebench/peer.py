"""Fit scikit-learn's default MLP on one split for tablebench.

The input is a JSON object with the task, a seed and the three parts, already
scaled. The output is one with the MLP's weights and its test scores.
"""

import json
import sys
import warnings
from typing import TypedDict

import sklearn  # type: ignore[import-untyped]
from sklearn.exceptions import ConvergenceWarning  # type: ignore[import-untyped]
from sklearn.neural_network import (  # type: ignore[import-untyped]
    MLPClassifier,
    MLPRegressor,
)


class Part(TypedDict):
    inputs: list[list[float]]
    targets: list[float]


def fit(task: str, seed: int, parts: list[Part], test: Part) -> tuple[int, float]:
    """Return the number of weights, and the accuracy or R² on the test rows."""
    model = (MLPClassifier if task == "classify" else MLPRegressor)(random_state=seed)
    model.fit(
        [row for part in parts for row in part["inputs"]],
        [target for part in parts for target in part["targets"]],
    )
    weights = sum(layer.size for layer in model.coefs_)
    return weights, model.score(test["inputs"], test["targets"])


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    split = json.load(sys.stdin)
    task, seed, test = split["task"], split["seed"], split["test"]
    weights, score = fit(task, seed, [split["train"]], test)
    _, pooled = fit(task, seed, [split["train"], split["validation"]], test)
    answer = {"weights": weights, "score": score, "pooled": pooled}
    json.dump(answer | {"version": sklearn.__version__}, sys.stdout)


if __name__ == "__main__":
    main()
