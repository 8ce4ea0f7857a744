"""Measures each scorer against real models' mistakes, and fits the weights in `confusion/risk.rs`.

The signals come from the program itself. Each pair's risk is predicted by weights fitted without its family.
"""

import json
import math
import re
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from common import SHARED, check, table

FOLDS = 10
RIDGE = 10.0
CHOSEN = {"guided": -1.0, "twins": 1.5, "opposed": -1.5, "identical": 10.0}


def lines(name: str) -> list[Any]:
    return [json.loads(line) for line in (SHARED / "corpus/confusions" / name).read_text().split("\n") if line]


TOOLS = {tool["id"]: tool for tool in lines("tools.jsonl")}
PAIRS = lines("pairs.jsonl")
CONFUSED = np.array([pair["confused"] for pair in PAIRS])
FAMILY = np.unique([TOOLS[pair["a"]]["family"] for pair in PAIRS], return_inverse=True)[1]


def reported(embedder: str) -> list[Any]:
    """What `toolvet check` says of each pair, in the catalog that it came in."""
    with tempfile.TemporaryDirectory() as folder:
        for n, pair in enumerate(PAIRS):
            (Path(folder) / f"{n}.json").write_text(json.dumps([TOOLS[tool] for tool in pair["catalog"]]))
        found = check(".", "--top=1000", f"--embedder={embedder}", cwd=Path(folder))["pairs"]
    by_names = {(pair["catalog"], frozenset((pair["a"], pair["b"]))): pair for pair in found}
    return [
        by_names[f"{n}.json", frozenset(TOOLS[pair[side]]["name"] for side in "ab")] for n, pair in enumerate(PAIRS)
    ]


def tf_idf() -> list[float]:
    words = {
        key: Counter(
            re.findall(r"[^\W_]+", re.sub("([a-z])([A-Z])", r"\1 \2", f"{t['name']} {t['description']}").lower())
        )
        for key, t in TOOLS.items()
    }
    holders = Counter(word for counts in words.values() for word in counts)
    weights = {
        key: {w: n * (1 + math.log(len(TOOLS) / holders[w])) for w, n in counts.items()}
        for key, counts in words.items()
    }

    def dot(a: str, b: str) -> float:
        return sum(weight * weights[b].get(word, 0) for word, weight in weights[a].items())

    return [dot(p["a"], p["b"]) / math.sqrt(dot(p["a"], p["a"]) * dot(p["b"], p["b"])) for p in PAIRS]


def fit(signals: Any, offset: Any, confused: Any) -> Any:
    """Logistic regression by Newton's method, with a ridge on the standardised signals. Column 0 is the bias."""
    penalty, weights = np.diag(RIDGE * signals.var(0)), np.zeros(signals.shape[1])
    for _ in range(30):
        chance = 1 / (1 + np.exp(-signals @ weights - offset))
        curvature = signals.T @ (signals * (chance * (1 - chance))[:, None]) + penalty
        weights += np.linalg.solve(curvature, signals.T @ (confused - chance) - penalty @ weights)
    return weights


def cross_validated(name: str, pairs: list[Any], with_similarity: bool) -> Any:
    rows = [[1, math.sqrt(p["signals"]["overlap"]), math.log1p(p["signals"]["rivals"]), p["similarity"]] for p in pairs]
    signals = np.array(rows)[:, : 4 if with_similarity else 3]
    offset = np.array([sum(weight * pair["signals"][signal] for signal, weight in CHOSEN.items()) for pair in pairs])
    print(f"{name} (bias, overlap, rivals, similarity): {fit(signals, offset, CONFUSED).round(2)}")
    odds = np.zeros(len(pairs))
    for fold in range(FOLDS):
        held = FAMILY % FOLDS == fold
        odds[held] = signals[held] @ fit(signals[~held], offset[~held], CONFUSED[~held]) + offset[held]
    return odds


def auc(scores: Any, confused: Any) -> float:
    gaps = scores[confused][:, None] - scores[~confused]
    return float((np.sign(gaps).mean() + 1) / 2)


def row(name: str, values: Any) -> list[str]:
    scores, random = np.array(values), np.random.default_rng(0)
    members = [np.flatnonzero(FAMILY == family) for family in range(FAMILY.max() + 1)]
    samples = [
        np.concatenate([members[n] for n in random.integers(len(members), size=len(members))]) for _ in range(1000)
    ]
    low, high = np.percentile([auc(scores[sample], CONFUSED[sample]) for sample in samples], [2.5, 97.5])
    ranked = CONFUSED[np.argsort(-scores, kind="stable")]
    precision = (np.cumsum(ranked) / np.arange(1, len(ranked) + 1))[ranked].mean()
    return [name, f"{auc(scores, CONFUSED):.3f} ({low:.2f}-{high:.2f})", f"{precision:.2f}"]


def main() -> None:
    mock, builtin, minilm = map(reported, ["mock", "builtin", "minilm"])
    scorers = {
        "agentfootprint's mock": [pair["similarity"] for pair in mock],
        "TF-IDF of words": tf_idf(),
        "Built-in similarity": [pair["similarity"] for pair in builtin],
        "MiniLM cosine": [pair["similarity"] for pair in minilm],
        "Risk, offline": cross_validated("OFFLINE", builtin, False),
        "Risk, with MiniLM": cross_validated("SEMANTIC", minilm, True),
    }
    table(["Scorer", "AUC (95% interval)", "Average precision"], [row(*scorer) for scorer in scorers.items()])


if __name__ == "__main__":
    main()
