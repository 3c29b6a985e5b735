"""Fit the bytes of the integer C's parts to measurements, and write them into Go files.

Usage: fit_memory.py MEASUREMENTS FILE.go...
"""

import json
import re
import sys
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.optimize import linprog


def fit(needs: list[dict]) -> dict[str, int]:
    """Keep every estimate as far as can be from both ends of the allowed range."""
    names = [part["Name"] for part in needs[0]["Parts"]]
    counts = np.array([[part["Count"] for part in need["Parts"]] for need in needs])
    measured = np.array([need["Measured"] for need in needs])
    least = measured - np.array([need["Exactly"] for need in needs])
    room = np.maximum(128, 0.15 * measured)
    # Each sample pays for coming within a margin of either end. The lower end matters more.
    margins = [(4, 400.0), (16, 20.0), (32, 2.0), (44, 0.2)]
    rows, limits, prices = [], [], []
    for margin, price in margins:
        rows += [-counts, counts]
        limits += [-least - margin * np.minimum((room / 128) ** 2, 2.5), least + room - margin]
        prices += [np.full(len(needs), price), np.full(len(needs), price / 2)]
    slack = sum(len(limit) for limit in limits)
    matrix = sparse.hstack([sparse.csr_matrix(np.vstack(rows)), -sparse.eye(slack)])
    # A small price on each byte keeps large networks from being overstated.
    costs = np.concatenate([0.02 * counts.sum(axis=0), *prices])
    solution = linprog(costs, matrix, np.concatenate(limits)).x[: len(names)].round()
    over = counts @ solution - least
    print(f"{names[0]}: {over.min():.0f} bytes over at least, and {(room - over).min():.0f} to spare")
    return dict(zip(names, map(int, solution)))


def main() -> None:
    models: dict[str, list[dict]] = {}
    for line in Path(sys.argv[1]).read_text().splitlines():
        need = json.loads(line)
        models.setdefault(need["Parts"][0]["Name"], []).append(need)
    fitted = {name: size for needs in models.values() for name, size in fit(needs).items()}
    for path in map(Path, sys.argv[2:]):
        source = path.read_text()
        for name, size in fitted.items():
            source = re.sub(rf'(\{{"{name}", .*, )\d+\}}', rf"\g<1>{size}}}", source)
        path.write_text(source)


if __name__ == "__main__":
    main()
