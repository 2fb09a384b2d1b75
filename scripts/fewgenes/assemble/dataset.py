"""From a dataset's entry in the config to a checked cohort."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from fewgenes.assemble import traits
from fewgenes.assemble.scale import settle_scale
from fewgenes.assemble.stack import FILE, assemble
from fewgenes.checks import design, duplicates, values
from fewgenes.cohort import Cohort
from fewgenes.errors import InputError
from fewgenes.findings import Check, Findings
from fewgenes.phrases import counted, listing, tally
from fewgenes.readers import words
from fewgenes.readers.grid import Texts
from fewgenes.readers.matrix import Matrix
from fewgenes.readers.studies import Study
from fewgenes.readers.words import repeats
from fewgenes.settings.dataset import Source


def load_dataset(spec: Source, folds: int = 5, study: Study | None = None) -> tuple[Cohort, Check]:
    """A cohort to train on. Raises one InputError that lists every problem."""
    if study:
        scale = study.entry["scale"] if spec.scale == "auto" else spec.scale
        spec = spec.but(label=spec.label or "class", split=spec.split or "set", scale=scale)
    return _accepted(*inspect(spec, folds, study=study))


def load_samples(spec: Source, genes: Collection[str] = (), classes: Collection[str] = ()) -> tuple[Cohort, Check]:
    """Samples to classify, however few. They have labels if `spec` says where those are, or `classes` are expected."""
    return _accepted(*inspect(spec, None, set(genes), classes=classes))


def _accepted(cohort: Cohort | None, check: Check) -> tuple[Cohort, Check]:
    check.findings.stop_on_problems()
    assert cohort is not None
    return cohort, check


def inspect(
    spec: Source,
    folds: int | None = 5,
    genes: Collection[str] = (),
    study: Study | None = None,
    classes: Collection[str] = (),
) -> tuple[Cohort | None, Check]:
    """Whatever can be read, with the problems in the check. `folds` is None for samples that are not trained on."""
    found = Findings()
    with found.collecting():
        if read := assemble(spec, found, genes, study):
            matrix, from_sheets = read
            if not matrix.genes:
                return None, Check(found, samples=len(matrix.samples))
            if classes and not spec.label:
                spec = spec.but(label=traits.column_of(classes, matrix.traits | from_sheets, spec))
            cohort, label = _describe_samples(matrix, from_sheets, spec, found, training=folds is not None)
            cohort, check = _check(cohort, spec, found, folds)
            return cohort, replace(check, label=label)
    return None, Check(found)


def _describe_samples(
    matrix: Matrix, from_sheets: Texts, spec: Source, found: Findings, training: bool
) -> tuple[Cohort, str]:
    """The cohort, with each trait that can be had, and the name of its label."""
    cohort = Cohort.of(matrix.values, matrix.samples, matrix.genes).with_genes(description=matrix.descriptions)
    columns = matrix.traits | from_sheets
    if repeated := repeats(matrix.samples):
        found.refuse(
            "repeated_samples",
            f"{listing(spec.expression)}: sample ids are repeated: {listing(repeated)}. Give each its own.",
        )
    elif "" in matrix.samples:
        found.refuse("nameless_sample", f"{listing(spec.expression)}: sample {matrix.samples.index('') + 1} has no id.")
    if spec.samples and not from_sheets:
        return cohort, ""  # The sheet's own problem is recorded, and all that follows would repeat it.
    label, labels = spec.label, None
    if training or spec.label or spec.samples or spec.classes:
        with found.collecting():
            own = {name: cells for name, cells in matrix.traits.items() if name != FILE}
            label = label or traits.choose_label(from_sheets or own, spec)
            labels = traits.find_trait(columns, "label", label)
            found.note("label", f"The labels are in {label}.")
    elif named := [name for name in columns if words.LABEL(name)]:
        cohort = cohort.with_samples(label=[cell[:300] for cell in traits.known(columns[named[0]])])
    if spec.split and training:
        with found.collecting():
            used = [bool(spec.classes.get(cell, cell not in words.MISSING)) for cell in labels or cohort.labels]
            cohort = cohort.with_samples(is_test=traits.find_test(columns, spec, used))
    if spec.group or spec.group_pattern:
        with found.collecting():
            cohort = cohort.with_samples(group=traits.find_groups(columns, matrix.samples, spec, found))
    if spec.batch:
        with found.collecting():
            cohort = cohort.with_samples(batch=traits.known(traits.find_trait(columns, "batch", spec.batch)))
    if training:
        traits.suggest_keys(columns, spec, found)
    if labels is not None:
        with found.collecting():
            cohort = _label(cohort, labels, spec, found, training)
    return cohort, label


def _label(cohort: Cohort, labels: Sequence[str], spec: Source, found: Findings, training: bool) -> Cohort:
    """Only the samples that have a class after `classes`."""
    renamed = traits.rename_classes(list(labels), spec, found, strict=training)
    if unwanted := Counter(old for old, new in zip(labels, renamed, strict=True) if new is None):
        found.note("classes_dropped", f"Dropped, as `classes` asks: {tally(unwanted)}.")
    if blank := [sample for sample, new in zip(cohort.samples, renamed, strict=True) if new == ""]:
        found.warn("unlabelled", f"Dropped {counted(len(blank), 'sample')} without a label: {listing(blank)}.")
    if not any(renamed):
        raise InputError("No sample has a label. Check `label` and `classes`.")
    cohort = cohort.with_samples(label=[new or "" for new in renamed])
    return cohort if all(renamed) else cohort.take(cohort.labels != "")


def _check(cohort: Cohort, spec: Source, found: Findings, folds: int | None) -> tuple[Cohort, Check]:
    cohort, evidence = settle_scale(values.finite(cohort, found), None if spec.scale == "auto" else spec.scale, found)
    cohort = duplicates.group_duplicates(cohort, found)
    if folds is not None:
        cohort = duplicates.drop_seen_tests(values.without_empty(cohort, found), found)
        values.check_mixed_scales(cohort.values, cohort.samples, found)
        duplicates.check_replicates(cohort, found)
        if len(cohort.classes):
            design.check_class_sizes(cohort, spec, folds, found)
            design.check_batches(cohort, found)
            design.check_depth(cohort, found)
            design.check_loading(cohort, found)
    return cohort, Check(
        found,
        samples=len(cohort.samples),
        genes=len(cohort.genes),
        missing=0 if cohort.scale == "ct" else int(np.count_nonzero(np.isnan(cohort.values))),
        classes=dict(sorted(Counter(filter(None, cohort.labels.tolist())).items())),
        test_samples=int(cohort.is_test.sum()),
        scale=cohort.scale,
        scale_evidence=evidence,
        batch_table=design.batch_table(cohort),
    )
