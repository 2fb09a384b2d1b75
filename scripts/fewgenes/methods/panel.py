"""The recommended method."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewgenes.figure_catalogue import Entry
from fewgenes.methods.method import Fit, Method
from fewgenes.settings import Count, CountOrAuto, FromTwo

if TYPE_CHECKING:
    from fewgenes.cohort import Cohort


class Panel(Method):
    name = section = "panel"
    title, summary = "Panel classifier", "adds the gene that helps most, one at a time"
    figures = (Entry("sizes", "Accuracy against panel size", "Accuracy", "accuracy_figures", primary_only=True),)

    n_genes: CountOrAuto = "auto"
    """The panel's size. `auto` takes the smallest within one standard error of the best."""
    max_genes: Count | None = None
    """The most that `auto` considers. By default, four for each class and at least 20."""
    cv: FromTwo = 5
    """Inner folds."""

    def fit(self, z: Cohort, seed: int, threads: int) -> Fit:
        from fewgenes.learning.panel_classifier import PanelClassifier

        model = PanelClassifier(**dict(self), random_state=seed).fit(z.values, z.y, z.groups)
        return Fit(model.genes_, model.rule_, model.path)

    def describe(self) -> str:
        chosen = f"the smallest within one standard error of the best in {self.cv}-fold inner cross-validation"
        return (
            "Genes were chosen by forward selection for a shrunk linear discriminant with equal class priors. Panel "
            f"size was {chosen if self.n_genes == 'auto' else f'fixed at {self.n_genes}'}, and probabilities were "
            "calibrated on inner held-out predictions."
        )
