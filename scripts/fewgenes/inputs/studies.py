"""The studies of resources/studies.yaml, with their values and gene order as the papers use them."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from fewgenes.cohort import Cohort
from fewgenes.errors import InputError
from fewgenes.inputs.findings import Findings, repeats
from fewgenes.inputs.formats import read_matrix
from fewgenes.inputs.formats.genepattern import read_cls
from fewgenes.inputs.matrix import Matrix, as_cohort, numbered
from fewgenes.inputs.spec import Spec
from fewgenes.inputs.text import read_lines

_SPEC = Spec(orientation="genes_in_rows", decimal=".")


def load_study(name: str, entry: dict, files: dict[str, str]) -> Cohort:
    """The cohort of catalogue item `entry`, given the local path of each of its files."""
    return _LOADERS[name](entry, {file: str(path) for file, path in files.items()})


def _cohort(matrix: Matrix, labels: Iterable[str], is_test: Any) -> Cohort:
    """Without the samples whose label is ''. Ids that the file repeats are replaced by positions."""
    if repeats(matrix.samples):
        matrix = replace(matrix, samples=numbered("sample", len(matrix.samples)))
    if repeats(matrix.genes):
        matrix = replace(matrix, genes=numbered("gene", len(matrix.genes)))
    cohort = replace(as_cohort(matrix), labels=np.array(list(labels), str), is_test=np.asarray(is_test))
    return cohort.take(cohort.labels != "")


def _read_pair(*paths: str) -> tuple[Matrix, np.ndarray]:
    """A training and a test file as one matrix, and which of its samples are the test's."""
    train, test = (read_matrix(path, _SPEC, Findings()) for path in paths)
    if train.genes != test.genes:
        raise InputError(f"{' and '.join(paths)} do not list the same genes.")
    both = replace(train, values=np.vstack([train.values, test.values]), samples=train.samples + test.samples)
    return both, np.arange(len(both.samples)) >= len(train.samples)


def _read_r(path: str) -> tuple[Matrix, dict[str, Any]]:
    import rdata

    (study,) = rdata.read_rda(path, default_encoding="ascii").values()
    values = np.ascontiguousarray(study["x"], np.float32)
    samples, genes = values.shape
    return Matrix(values, numbered("gene", genes), [""] * genes, numbered("sample", samples), {}), study


def _leukemia(entry: dict, files: dict[str, str]) -> Cohort:
    matrix, is_test = _read_pair(*(files[f"data_set_ALL_AML_{part}.tsv"] for part in ("train", "independent")))
    table = Path(files["table_ALL_AML_samples.txt"]).read_text(encoding="ascii")
    rows = re.findall(r"^(\d+)\s+(ALL|AML)\s+(?:BM|PB)\s+(?:([BT])-cell)?", table, re.MULTILINE)
    labels = {number: f"{kind}-{lineage}".rstrip("-") for number, kind, lineage in rows}
    cohort = _cohort(matrix, (labels[sample] for sample in matrix.samples), is_test)
    return cohort.take(np.argsort(cohort.samples.astype(int)))


def _srbct(entry: dict, files: dict[str, str]) -> Cohort:
    matrix, study = _read_r(files["khan2001.rda"])
    ratios = np.ascontiguousarray(np.exp(study["x"]), np.float32)
    matrix = replace(matrix, values=ratios, samples=list(study["x"]["dim_0"].values), descriptions=study["descr"])
    labels = ("" if label == "non-SRBCT" else label for label in study["y"])
    return _cohort(matrix, labels, np.char.startswith(matrix.samples, "TEST"))


def _lymphoma(entry: dict, files: dict[str, str]) -> Cohort:
    matrix, study = _read_r(files["lymphoma.RData"])
    labels = [entry["classes"][int(code)] for code in study["y"]]
    return replace(_cohort(matrix, labels, [False] * len(labels)), scale="log")


def _gcm_1363(entry: dict, files: dict[str, str]) -> Cohort:
    matrix = read_matrix(files["ramaswamy-2001_database.txt"], _SPEC, Findings())
    is_test = np.isin(np.arange(len(matrix.samples)) + 1, entry["test_samples"])
    return _cohort(matrix, (entry["classes"][code] for code in matrix.samples), is_test)


def _gcm(entry: dict, files: dict[str, str]) -> Cohort:
    matrix, is_test = _read_pair(files["Training_res.txt"], files["Test_res.txt"])
    paths = files["Training_cls.txt"], files["Test_cls.txt"]
    train, test = (read_cls(path, read_lines(path, _SPEC.encoding), _SPEC) for path in paths)
    if (len(train), len(test)) != ((~is_test).sum(), is_test.sum()):
        raise InputError(f"{' and '.join(paths)} do not have one label for each sample.")
    return _cohort(matrix, (entry["classes"].get(label, label) or "" for label in train + test), is_test)


_LOADERS = {"leukemia": _leukemia, "srbct": _srbct, "lymphoma": _lymphoma, "gcm-1363": _gcm_1363, "gcm": _gcm}
