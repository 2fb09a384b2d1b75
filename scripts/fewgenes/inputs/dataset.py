"""From a dataset's entry in the config to a checked cohort."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from fewgenes.cohort import Cohort
from fewgenes.errors import InputError
from fewgenes.inputs import design, duplicates, traits, words
from fewgenes.inputs.assemble import FILE, assemble
from fewgenes.inputs.findings import Check, Findings, counted, listing, repeats, tally
from fewgenes.inputs.grid import Texts
from fewgenes.inputs.matrix import Matrix, as_cohort
from fewgenes.inputs.scale import check_mixed_scales, settle_scale
from fewgenes.inputs.spec import Spec

LARGEST_VALUE = 1e15
"""Anything larger is a placeholder, and its square would overflow."""


def load_dataset(spec: dict, folds: int = 5) -> tuple[Cohort, Check]:
    """A cohort to train on. Raises one InputError that lists every problem."""
    return _accepted(*_load(Spec.of(spec), folds))


def inspect_dataset(spec: dict, folds: int = 5) -> Check:
    """What `load_dataset` would find, with the problems in the result."""
    return _load(Spec.of(spec), folds)[1]


def load_samples(spec: dict, known_genes: Collection[str] = ()) -> tuple[Cohort, Check]:
    """Samples to classify, however few, with labels only if `spec` says where they are."""
    return _accepted(*_load(Spec.of(spec), None, set(known_genes)))


def check_cohort(cohort: Cohort, spec: dict, folds: int = 5) -> tuple[Cohort, Check]:
    """Apply `classes` and `scale` to a study of the catalogue, and check it as any other cohort."""
    wanted, found = Spec.of(spec), Findings()
    cohort = _label(cohort, cohort.labels.tolist(), wanted, found, training=True)
    if wanted.scale == "auto":
        return _accepted(*_check(cohort, wanted, found, folds, evidence="as the study was published"))
    return _accepted(*_check(cohort, wanted, found, folds))


def _accepted(cohort: Cohort | None, check: Check) -> tuple[Cohort, Check]:
    check.stop_on_problems()
    assert cohort is not None
    return cohort, check


def _load(spec: Spec, folds: int | None, genes: Collection[str] = ()) -> tuple[Cohort | None, Check]:
    """`folds` is None for samples that are not to be trained on."""
    found = Findings()
    with found.collecting():
        if read := assemble(spec, found, genes):
            matrix, from_sheets = read
            if not matrix.genes:
                return None, Check(found, samples=len(matrix.samples))
            cohort, label = _describe_samples(matrix, from_sheets, spec, found, training=folds is not None)
            cohort, check = _check(cohort, spec, found, folds)
            return cohort, replace(check, label=label)
    return None, Check(found)


def _describe_samples(
    matrix: Matrix, from_sheets: Texts, spec: Spec, found: Findings, training: bool
) -> tuple[Cohort, str]:
    """The cohort, with each trait that can be had, and the name of its label."""
    cohort, columns = as_cohort(matrix), matrix.traits | from_sheets
    if repeated := repeats(matrix.samples):
        found.problems.append(
            f"{listing(spec.expression)}: sample ids are repeated: {listing(repeated)}. Give each its own."
        )
    elif "" in matrix.samples:
        found.problems.append(f"{listing(spec.expression)}: sample {matrix.samples.index('') + 1} has no id.")
    if spec.samples and not from_sheets:
        return cohort, ""  # The sheet's own problem is recorded, and all that follows would repeat it.
    label, labels = spec.label, None
    if training or spec.label or spec.samples or spec.classes:
        with found.collecting():
            own = {name: cells for name, cells in matrix.traits.items() if name != FILE}
            label = label or traits.choose_label(from_sheets or own, spec)
            labels = traits.find_trait(columns, "label", label)
            found.notes.append(f"The labels are in {label}.")
    elif named := [name for name in columns if words.LABEL(name)]:
        cohort = replace(cohort, labels=np.array([cell[:300] for cell in traits.known(columns[named[0]])], str))
    if spec.split and training:
        with found.collecting():
            used = [bool(spec.classes.get(cell, cell not in words.MISSING)) for cell in labels or cohort.labels]
            cohort = replace(cohort, is_test=np.array(traits.find_test(columns, spec, used)))
    if spec.group or spec.group_pattern:
        with found.collecting():
            cohort = replace(cohort, groups=np.array(traits.find_groups(columns, matrix.samples, spec, found), str))
    if spec.batch:
        with found.collecting():
            cohort = replace(
                cohort, batches=np.array(traits.known(traits.find_trait(columns, "batch", spec.batch)), str)
            )
    if training:
        traits.suggest_keys(columns, spec, found)
    if labels is not None:
        with found.collecting():
            cohort = _label(cohort, labels, spec, found, training)
    return cohort, label


def _label(cohort: Cohort, labels: Sequence[str], spec: Spec, found: Findings, training: bool) -> Cohort:
    """Only the samples that have a class after `classes`."""
    renamed = traits.rename_classes(list(labels), spec, found, strict=training)
    if unwanted := Counter(old for old, new in zip(labels, renamed, strict=True) if new is None):
        found.notes.append(f"Dropped, as `classes` asks: {tally(unwanted)}.")
    if blank := [sample for sample, new in zip(cohort.samples, renamed, strict=True) if new == ""]:
        found.warnings.append(f"Dropped {counted(len(blank), 'sample')} without a label: {listing(blank)}.")
    if not any(renamed):
        raise InputError("No sample has a label. Check `label` and `classes`.")
    cohort = replace(cohort, labels=np.array([new or "" for new in renamed], str))
    return cohort if all(renamed) else cohort.take(cohort.labels != "")


def _check(cohort: Cohort, spec: Spec, found: Findings, folds: int | None, evidence: str = "") -> tuple[Cohort, Check]:
    """With `evidence`, the cohort's scale stands."""
    cohort = _check_values(cohort, found)
    if not evidence:
        scale, evidence = settle_scale(cohort.values, spec.scale, found)
        cohort = replace(cohort, scale=scale)
    cohort = duplicates.group_duplicates(cohort, found)
    if folds is not None:
        cohort = duplicates.drop_seen_tests(cohort, found)
        check_mixed_scales(cohort.values, cohort.samples, found)
        duplicates.check_replicates(cohort, found)
        if len(cohort.classes):
            design.check_class_sizes(cohort, spec, folds, found)
            design.check_batches(cohort, found)
            design.check_depth(cohort, found)
    return cohort, Check(
        found,
        samples=len(cohort.samples),
        genes=len(cohort.genes),
        missing=int(np.count_nonzero(np.isnan(cohort.values))),
        classes=dict(sorted(Counter(filter(None, cohort.labels.tolist())).items())),
        test_samples=int(cohort.is_test.sum()),
        scale=cohort.scale,
        scale_evidence=evidence,
        batch_table=design.batch_table(cohort),
    )


def _check_values(cohort: Cohort, found: Findings) -> Cohort:
    """Without infinite values, or samples that have no values at all."""
    values = cohort.values
    if max(np.fmax.reduce(values, axis=None), -np.fmin.reduce(values, axis=None)) > LARGEST_VALUE:
        infinite = np.abs(values) > LARGEST_VALUE
        found.warnings.append(
            f"Took {counted(infinite.sum(), 'infinite value')} as missing, in "
            f"{listing(cohort.genes[infinite.any(axis=0)])}. If they are logs of 0, give the values before "
            "the log."
        )
        cohort = replace(cohort, values=np.where(infinite, np.float32("nan"), values))
    missing = np.array([np.count_nonzero(np.isnan(row)) for row in cohort.values])
    empty = missing == len(cohort.genes)
    if empty.all():
        raise InputError("Every expression value is missing.")
    if (sparse := ~empty & (2 * missing > len(cohort.genes))).any():
        found.warnings.append(f"More than half the values are missing in {listing(cohort.samples[sparse])}.")
    if empty.any():
        found.warnings.append(
            f"Dropped {counted(empty.sum(), 'sample')} without any value: {listing(cohort.samples[empty])}."
        )
        return cohort.take(~empty)
    return cohort
