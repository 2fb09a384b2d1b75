"""The studies of resources/studies.yaml, with their values and gene order as the papers use them."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fewgenes.cohort import Cohort, Scale


def load_study(name: str, entry: dict, files: dict[str, str]) -> Cohort:
    """The cohort of catalogue item `entry`, given the local path of each of its files."""
    return _LOADERS[name](entry, files)


def _cohort(
    values: Any,
    scale: Scale,
    labels: Any,
    is_test: Any,
    samples: Any = None,
    genes: Any = None,
    descriptions: Any = None,
) -> Cohort:
    n, p = values.shape
    samples = np.array([f"sample{i + 1}" for i in range(n)] if samples is None else list(samples), str)
    genes = np.array([f"gene{i + 1}" for i in range(p)] if genes is None else list(genes), str)
    descriptions = np.array([""] * p if descriptions is None else list(descriptions), str)
    return Cohort(
        np.ascontiguousarray(values, np.float32),
        scale,
        genes,
        descriptions,
        samples,
        np.array(list(labels), str),
        np.asarray(is_test),
        samples,
        np.full(n, ""),
    )


def _leukemia(entry: dict, files: dict[str, str]) -> Cohort:
    parts = [
        pd.read_csv(files[f"data_set_ALL_AML_{part}.tsv"], sep="\t", quoting=3)
        for part in ("train", "independent")
    ]
    samples = [str(number) for number in range(1, 73)]
    table = Path(files["table_ALL_AML_samples.txt"]).read_text(encoding="ascii")
    rows = re.findall(r"^(\d+)\s+(ALL|AML)\s+(?:BM|PB)\s+(?:([BT])-cell)?", table, re.MULTILINE)
    labels = {number: f"{kind}-{lineage}".rstrip("-") for number, kind, lineage in rows}
    values = pd.concat(parts, axis=1)[samples].to_numpy().T
    return _cohort(
        values,
        "linear",
        [labels[s] for s in samples],
        np.arange(72) >= 38,
        samples,
        parts[0].iloc[:, 1],
        parts[0].iloc[:, 0],
    )


def _read_r(path: str) -> dict[str, Any]:
    import rdata

    (content,) = rdata.read_rda(path, default_encoding="ascii").values()
    return content


def _srbct(entry: dict, files: dict[str, str]) -> Cohort:
    study = _read_r(files["khan2001.rda"])
    cohort = _cohort(
        np.exp(study["x"].values),
        "linear",
        study["y"],
        np.arange(88) >= 63,
        study["x"]["dim_0"].values,
        None,
        study["descr"],
    )
    return cohort.take(cohort.labels != "non-SRBCT")


def _lymphoma(entry: dict, files: dict[str, str]) -> Cohort:
    study = _read_r(files["lymphoma.RData"])
    return _cohort(study["x"], "log", np.array(entry["classes"])[study["y"].astype(int)], np.zeros(62, bool))


def _gcm_1363(entry: dict, files: dict[str, str]) -> Cohort:
    table = pd.read_csv(files["ramaswamy-2001_database.txt"], sep="\t", index_col=0)
    labels = [entry["classes"][code.split(".")[0]] for code in table.columns]
    return _cohort(
        table.to_numpy().T,
        "linear",
        labels,
        np.isin(np.arange(1, 191), entry["test_samples"]),
        None,
        table.index,
    )


_LOADERS = {"leukemia": _leukemia, "srbct": _srbct, "lymphoma": _lymphoma, "gcm-1363": _gcm_1363}
