"""Fit a rival on one split for tablebench.

The input is a JSON object with the rival's name, the task, a seed and the three
parts. The output is one with the rival's size and its scores.
"""

import itertools
import json
import math
import sys
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import sklearn  # type: ignore[import-untyped]
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning  # type: ignore[import-untyped]
from sklearn.metrics import accuracy_score, r2_score  # type: ignore[import-untyped]
from sklearn.neural_network import (  # type: ignore[import-untyped]
    MLPClassifier,
    MLPRegressor,
)

Json = dict[str, Any]

# A tight packing, which is charged for but costs the trees no precision: a split
# is a byte for its column and its place in the tree and two for its threshold.
SPLIT_BYTES, LEAF_BYTES = 3, 1
LEAVES, RATES = (2, 4, 8, 16, 32), (0.15, 0.3, 0.6)


class Part(NamedTuple):
    inputs: NDArray[np.float64]
    targets: NDArray[np.float64]


class Split:
    def __init__(self, request: Json) -> None:
        self.train, self.validation, self.scored = (
            Part(*(np.array(request[part][key], float) for key in Part._fields))
            for part in ("train", "validation", "test")
        )
        self.pooled = Part(*map(np.concatenate, zip(self.train, self.validation)))
        if request["tuning"]:
            self.pooled, self.scored = self.train, self.validation
        self.classify: bool = request["task"] == "classify"
        self.seed: int = request["seed"]

    def score(self, model: Any, **options: int) -> float:
        """Return the accuracy or R² on the rows that are scored."""
        predicted = model.predict(self.scored.inputs, **options)
        metric = accuracy_score if self.classify else r2_score
        return float(metric(self.scored.targets, predicted))


def fit_mlp(split: Split) -> Json:
    warnings.simplefilter("ignore", ConvergenceWarning)
    kind = MLPClassifier if split.classify else MLPRegressor
    model = kind(random_state=split.seed).fit(*split.train)
    return {
        "version": sklearn.__version__,
        "size": sum(layer.size for layer in model.coefs_),
        "score": split.score(model),
        "pooled": split.score(kind(random_state=split.seed).fit(*split.pooled)),
    }


def tree_bytes(node: Json) -> int:
    if "threshold" not in node:
        return LEAF_BYTES
    # A split on categories lists them, at a byte each.
    listed = str(node["threshold"]).count("||")
    children = tree_bytes(node["left_child"]) + tree_bytes(node["right_child"])
    return SPLIT_BYTES + max(listed - 1, 0) + children


def bytes_by_round(model: Any) -> Iterator[int]:
    """Yield the size of the model as it stood after each round of boosting."""
    dump = model.booster_.dump_model()
    sizes = (tree_bytes(tree["tree_structure"]) for tree in dump["tree_info"])
    per_round = dump["num_tree_per_iteration"]
    return itertools.islice(itertools.accumulate(sizes), per_round - 1, None, per_round)


def fit_lightgbm(split: Split, most_bytes: int, categories: list[int]) -> Json:
    import lightgbm  # type: ignore[import-not-found,unused-ignore]

    warnings.simplefilter("ignore")

    def fit(part: Part, watch: Any = None, **settings: Any) -> Any:
        kind = lightgbm.LGBMClassifier if split.classify else lightgbm.LGBMRegressor
        model = kind(random_state=split.seed, n_jobs=1, verbose=-1, **settings)
        return model.fit(*part, eval_set=watch, categorical_feature=categories)

    # The shape, the rate and the rounds that fit are chosen by validation loss.
    known = np.isin(split.validation.targets, split.train.targets) | (
        not split.classify
    )
    watch = [(split.validation.inputs[known], split.validation.targets[known])]
    classes = len(set(split.train.targets)) if split.classify else 1
    least_loss = math.inf
    for leaves, rate in itertools.product(LEAVES, RATES):
        round_bytes = (leaves - 1) * SPLIT_BYTES + leaves * LEAF_BYTES
        rounds = most_bytes // (round_bytes * (classes if classes > 2 else 1))
        # Some trees come out smaller than they may be, which leaves room for more.
        model = fit(
            split.train,
            watch,
            num_leaves=leaves,
            learning_rate=rate,
            n_estimators=rounds + rounds // 4 + 1,
            reg_lambda=1,
        )
        (losses,) = model.evals_result_["valid_0"].values()
        for done, (loss, size) in enumerate(zip(losses, bytes_by_round(model)), 1):
            if size <= most_bytes and loss < least_loss:
                least_loss, best = loss, (model, done)
    if least_loss == math.inf:
        sys.exit(f"no LightGBM fits in {most_bytes} bytes; raise --bytes")
    cut_score = split.score(best[0], num_iteration=best[1])
    default = fit(split.pooled)
    return {
        "version": lightgbm.__version__,
        "size": max(bytes_by_round(default)),
        "score": cut_score,
        "pooled": split.score(default),
    }


def main() -> None:
    request = json.load(sys.stdin)
    split = Split(request)
    if request["rival"] == "mlp":
        answer = fit_mlp(split)
    else:
        answer = fit_lightgbm(split, request["bytes"], request["categories"])
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main()
