"""The final model: the primary procedure, fitted once to all the training samples."""

from dataclasses import replace

import pandas as pd

from fewgenes.cohort import Cohort
from fewgenes.evaluation.stand_ins import stand_ins
from fewgenes.learning.preprocessing import normalise
from fewgenes.methods.procedure import Procedure
from fewgenes.model.predictor import Predictor
from fewgenes.seeds import derive_seed

LARGEST_PANEL = 200
"""A model with more genes than this is no panel, and gets no stand-ins."""


def fit_final(procedure: Procedure, cohort: Cohort, seed: int) -> tuple[Predictor, pd.DataFrame]:
    """The model, and the table of its genes' stand-ins."""
    model, z = procedure.fit(cohort, seed), normalise(cohort, procedure.normalise, seed).cohort
    panel = cohort.gene_table.find(model.genes if len(model.genes) <= LARGEST_PANEL else model.genes[:0])
    others = stand_ins(z.values, z.y, z.groups, panel, derive_seed(seed, "stand-ins"))
    others.insert(2, "description", cohort.descriptions[others["stand_in"].to_numpy(dtype=int)])
    others = others.assign(**{key: cohort.genes[others[key].to_numpy(dtype=int)] for key in ("gene", "stand_in")})
    by_gene = {gene: table["stand_in"].tolist() for gene, table in others.groupby("gene", sort=False)}
    return replace(model, stand_ins=by_gene), others
