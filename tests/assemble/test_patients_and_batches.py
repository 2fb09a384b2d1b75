"""What is found by default, and what must not be taken for a patient or a batch."""

import numpy as np
import pytest

from saved_forms import Toy, write
from support import load_dataset


@pytest.fixture
def toy():
    toy = Toy.random(24, 200)
    toy.labels = list("AABB") * 6
    return toy


def read(toy, folder, keys=None, **columns):
    return load_dataset(toy.save(folder, **columns) | {"label": "subtype"} | (keys or {}))


def codes(check):
    return {finding.code for finding in check.findings}


PAIRS = [f"P{i // 2}" for i in range(24)]


@pytest.mark.parametrize(
    "name", ["patient", "PATIENT_ID", "_PATIENT", "bcr_patient_barcode", "case_id", "Donor", "case_submitter_id"]
)
def test_a_column_that_plainly_names_patients_groups_them(toy, tmp_path, name):
    cohort, check = read(toy, tmp_path, **{name: PAIRS})
    assert len(set(cohort.groups)) == 12 and "patients_found" in codes(check)
    assert len(set(read(toy, tmp_path, {"group": "none"}, **{name: PAIRS})[0].groups)) == 24


@pytest.mark.parametrize("mark", "-.")
def test_tcga_barcodes_name_patients(toy, tmp_path, mark):
    toy.samples = [f"TCGA-ZZ-Z{i // 2:03}-0{1 + 5 * (i % 2)}A".replace("-", mark) for i in range(24)]
    assert len(set(read(toy, tmp_path)[0].groups)) == 12


def test_patient_ids_in_another_letter_case_are_one_patient(toy, tmp_path):
    cohort, check = read(
        toy, tmp_path, {"group": "who"}, who=[name.lower() if i % 2 else name for i, name in enumerate(PAIRS)]
    )
    assert len(set(cohort.groups)) == 12 and "patient_spellings" in codes(check)


def test_a_column_of_cases_and_controls_names_no_patients(toy, tmp_path):
    assert len(set(read(toy, tmp_path, case=["yes", "no"] * 12)[0].groups)) == 24


@pytest.mark.parametrize("copies", [2, 6, 15])
def test_near_identical_samples_are_one_patient_however_many(tmp_path, copies):
    toy, patient = Toy.random(12 * copies, 300), np.arange(12 * copies) // copies
    toy.values = (
        toy.values[patient]
        + 0.25 * (toy.values - toy.values.mean(0))[::-1][np.random.default_rng(0).permutation(len(patient))]
    )
    toy.labels = ["AB"[i % 2] for i in patient]
    cohort, check = read(toy, tmp_path)
    assert len(set(zip(cohort.groups, patient, strict=True))) == len(set(cohort.groups)) == 12
    assert "replicates" in codes(check)


@pytest.mark.parametrize("column", ["subtype", "site"])
def test_a_tight_class_or_site_is_no_patient(toy, tmp_path, column):
    sites = ["x", "y", "z"] * 8
    kinds = np.unique(toy.labels if column == "subtype" else sites, return_inverse=True)[1]
    toy.values = toy.values + np.random.default_rng(0).normal(0, 15, (3, 200))[kinds]
    assert len(set(read(toy, tmp_path, {"scale": "log"}, site=sites)[0].groups)) >= 22


@pytest.mark.parametrize("name", ["batch", "Site", "plate_id", "Centre", "sequencing run", "scan date"])
def test_a_column_that_plainly_names_batches_is_used(toy, tmp_path, name):
    columns = {name: ["north", "south", "east"] * 8}
    cohort, check = read(toy, tmp_path, **columns)
    assert len(set(cohort.batches)) == 3 and "batches_found" in codes(check)
    assert set(read(toy, tmp_path, {"batch": "none"}, **columns)[0].batches) == {""}


@pytest.mark.parametrize(
    "columns",
    [
        {"site": ["Lung", "Lung", "colon", "colon"] * 6},
        {"primary_site": list("xxyy") * 6},
        {"Run": [f"SRR{i}" for i in range(24)]},
        {"cohort": list("AABB") * 6},
        {"dataset": ["train"] * 16 + ["test"] * 8},
    ],
)
def test_these_columns_are_no_batches(toy, tmp_path, columns):
    assert set(read(toy, tmp_path, **columns)[0].batches) == {""}


def test_two_columns_of_batches_are_crossed(toy, tmp_path):
    cohort, _ = read(toy, tmp_path, site=list("x" * 12 + "y" * 12), plate=list("12") * 12)
    assert (len(set(cohort.sites)), len(set(cohort.batches))) == (2, 4)


@pytest.mark.parametrize(
    ("files", "confounded"), [(np.arange(24) // 2 % 2, True), (np.arange(24) // 12, False), (np.arange(24), None)]
)
def test_a_file_for_each_class_or_site_is_a_batch_but_not_one_for_each_sample(toy, tmp_path, files, confounded):
    rows = np.array(toy.rows())
    paths = [write(tmp_path / f"part {i}.tsv", rows[:, np.r_[True, files == i]].tolist()) for i in np.unique(files)]
    cohort, check = read(toy, tmp_path, {"expression": paths})
    assert len(set(cohort.batches)) == (1 if confounded is None else 2)
    assert ("batch_confounded" in codes(check)) == bool(confounded)
