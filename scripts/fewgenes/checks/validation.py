"""Whether a validation cohort fits the training samples."""

from fewgenes.cohort import Cohort
from fewgenes.errors import InputError


def check_against(cohort: Cohort, training: Cohort, name: str) -> None:
    """Refuse a validation cohort that could never be scored, before any long step."""
    if unknown := sorted(set(cohort.classes.tolist()) - set(training.classes.tolist())):
        raise InputError(
            f"Validation cohort `{name}` has classes that the training samples lack: {unknown}. They have "
            f"{training.classes.tolist()}. Under `validation: {name}`, rename each with "
            "`classes: {old name: new name}`, or drop it with `classes: {old name: null}`."
        )
    if not set(cohort.genes) & set(training.genes):
        raise InputError(
            f"Validation cohort `{name}` shares no gene id with the training samples: it has ids such as "
            f"{cohort.genes[:3].tolist()}, and they have {training.genes[:3].tolist()}."
        )
