"""The final model: the primary procedure, fitted once to all the training samples."""

import numpy as np
import pandas as pd

from fewgenes.cohort import Cohort
from fewgenes.evaluation.stand_ins import stand_ins
from fewgenes.methods.pipeline import Procedure
from fewgenes.model.model import Model
from fewgenes.model.reference import ClassReference, ScaleReference, Sketches
from fewgenes.seeds import derive_seed

LARGEST_PANEL = 200
"""A model with more genes than this is no panel, and gets no stand-ins."""


def fit_final(procedure: Procedure, cohort: Cohort, seed: int) -> tuple[Model, pd.DataFrame]:
    """The model, and the table of its genes' stand-ins."""
    fitted = procedure.fit(cohort, seed)
    normaliser, panel = fitted.normaliser, fitted.genes
    # In float64, as new samples will be, so that a training sample's sketch is met exactly.
    transformed = normaliser.transform.apply(cohort.values.astype(float))
    scale_reference = ScaleReference.of(cohort.genes, transformed, normaliser)
    z = normaliser.standardise(transformed)
    y = np.unique(cohort.labels, return_inverse=True)[1]
    listed = panel if len(panel) <= LARGEST_PANEL else panel[:0]
    others = stand_ins(z.astype(np.float32), y, cohort.groups, listed, derive_seed(seed, "stand-ins"))
    others.insert(2, "description", cohort.descriptions[others["stand_in"].to_numpy(dtype=int)])
    others = others.assign(**{key: cohort.genes[others[key].to_numpy(dtype=int)] for key in ("gene", "stand_in")})
    model = Model(
        method=procedure.method,
        classes=cohort.classes,
        genes=cohort.genes[panel],
        descriptions=cohort.descriptions[panel],
        stand_ins={gene: table["stand_in"].tolist() for gene, table in others.groupby("gene", sort=False)},
        scale=cohort.scale,
        normaliser=normaliser.take(panel),
        all_genes=cohort.genes if normaliser.transform.needs_all_genes else cohort.genes[:0],
        rule=fitted.classifier.rule_,
        class_reference=ClassReference.of(z[:, panel], cohort.labels),
        scale_reference=scale_reference,
        sketches=Sketches.of(cohort.genes, z, normaliser, panel),
    )
    return model, others
