"""Sun et al.'s three methods, which share their settings."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from fewgenes.figure_catalogue import INSIDE, Entry
from fewgenes.methods.method import Fit, RankingMethod
from fewgenes.settings import Count, Share
from fewgenes.settings.measures import Measure

if TYPE_CHECKING:
    from fewgenes.cohort import Cohort
    from fewgenes.learning.decomposition import Decomposition


class Pca(RankingMethod):
    name, section, stages = "pca", "components", ("components",)
    title, summary = "PCA + Fisher (PCDA)", "principal components, then a linear discriminant"
    citation = (
        "Components: Sun, Xu and Yin (2015), Principal component-based feature selection for tumor classification."
    )
    figures = (
        Entry("scores", "Component scores", INSIDE, "stage_figures"),
        Entry("loadings", "Component loadings", INSIDE, "stage_figures"),
    )

    measure: Measure = "bhattacharyya"
    """The ranker that picks the genes."""
    top: Count = 34
    """The number of genes to decompose."""
    variance: Share = 0.85
    """The share of the variance that the components reach."""
    nonlinearity: Literal["logcosh", "exp", "cube"] = "logcosh"
    """FastICA's contrast."""

    def decomposition(self, z: Cohort, seed: int) -> Decomposition:
        from fewgenes.learning.decomposition import decompose, factors, independent, principal
        from fewgenes.learning.estimator import draw_seed

        ica = partial(independent, nonlinearity=self.nonlinearity, seed=draw_seed(seed))
        reductions = {Pca: principal, Fa: factors, Ica: ica}
        return decompose(z.values, len(z.classes), self.variance, reductions[type(self)])

    def fit(self, z: Cohort, seed: int, threads: int) -> Fit:
        return Fit(z.gene_table.find(z.genes), self.decomposition(z, seed).rule(z.values, z.y))

    def stage_tables(self, z: Cohort, seed: int, threads: int) -> dict[str, Any]:
        from fewgenes.methods.stage_tables import component_tables

        return component_tables(self.decomposition(z, seed), z)

    def describe(self) -> str:
        return super().describe() + (
            f"{self.name.upper()} reduced them to as many components as PCA needs for {self.variance:.0%} of the "
            "variance, which were classified by Fisher's linear discriminant."
        )


class Fa(Pca):
    name, title, summary = "fa", "FA + Fisher", "factor analysis, then a linear discriminant"


class Ica(Pca):
    name, title, summary = "ica", "ICA + Fisher", "independent components, then a linear discriminant"
