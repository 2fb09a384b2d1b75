"""model.json of format 1, as format 2. Nothing is lost: two steps that only it has are kept here."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from pydantic import TypeAdapter

from fewgenes.model.arrays import Names, Vector
from fewgenes.model.steps import Samples, Step

SKETCH_STEP = 1 / 32


@dataclass(frozen=True)
class Sketches(Step):
    """Flags a training sample that is met again. No new model has this step, since it holds patients' values."""

    genes: Names
    means: Vector
    sds: Vector
    samples: Names
    """For each sample, four hexadecimal digits for each gene: its z-score as a signed count of SKETCH_STEPs."""
    kind: Literal["sketches"] = "sketches"

    def reads(self, genes: np.ndarray) -> np.ndarray:
        return np.concatenate([genes, self.genes])

    def apply(self, samples: Samples) -> None:
        z = (samples.columns(self.genes) - self.means) / self.sds
        if (present := ~np.isnan(z).all(0)).sum() < max(1, min(5, len(present))):
            return
        known = np.frombuffer(bytes.fromhex("".join(self.samples)), ">i2").reshape(len(self.samples), -1)[:, present]
        new, limit = np.nan_to_num(z[:, present] / SKETCH_STEP).round(), 0.0
        if present.sum() >= 32:
            # With this many genes a sample is known again after rounding, or with all its values raised alike.
            level = 1 / self.sds[present] / np.linalg.norm(1 / self.sds[present])
            known, new = (rows - np.outer((rows * level).sum(1), level) for rows in (known, new))
            limit = (0.15 / SKETCH_STEP) ** 2
        samples.duplicate = np.array([((known - row) ** 2).mean(1).min() <= limit for row in new])

    def describe(self) -> str:
        return "Duplicates of training samples were flagged."


@dataclass(frozen=True)
class PerMillion(Step):
    genes: Names
    kind: Literal["per_million"] = "per_million"

    def requires(self, genes: np.ndarray) -> np.ndarray:
        return self.genes

    def apply(self, samples: Samples) -> None:
        samples.level_is_known = True
        samples.values *= 1e6 / np.maximum(np.nansum(samples.values, axis=1, keepdims=True, dtype=float), 1)

    def describe(self) -> str:
        return "Counts were scaled to counts per million."


def migrate(old: dict[str, Any]) -> dict[str, Any]:
    given, training = old.pop("preprocessing"), old.pop("training")
    TypeAdapter(tuple[bool, list[str]]).validate_python((given["per_million"], given["all_genes"]))
    limits, genes = {key: given[key] for key in ("floor", "ceiling")}, given["all_genes"]
    logged, sketches = given["scale"] == "log" or given["log_offset"] is not None, training["sketches"]
    known = {"genes": sketches["genes"], "levels": [sketches["means"]]} if logged else {"genes": [], "levels": [[]]}
    steps = [
        {"kind": "read_scale", "scale": given["scale"], "whole": False, **known, "usual_scatter": 0.0},
        {"kind": "convert", "to": "log" if given["scale"] == "log" else "linear"},
        given["per_million"] and {"kind": "per_million", "genes": genes},
        set(limits.values()) != {None} and {"kind": "clip", **limits},
        given["log_offset"] is not None and {"kind": "log2", "offset": given["log_offset"]},
        given["per_sample"] != "none" and {"kind": "per_sample", "how": given["per_sample"], "genes": genes},
        {"kind": "sketches", **sketches},
        training["scale"] and {"kind": "align", **training["scale"]},
        {"kind": "z_score", "means": given["means"], "sds": given["sds"]},
    ]
    return old | {"steps": list(filter(None, steps)), "training": training["classes"]}
