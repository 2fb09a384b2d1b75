"""Set a decision's thresholds from held-out scores."""

from dataclasses import replace

import numpy as np
from scipy.special import expit, stdtrit

from fewgenes.model.decision import Decision, log_odds
from fewgenes.settings.questions import Targets

NEVER = 1e9
"""A margin that no sample reaches. JSON has no infinity."""


def lower_limit(values: np.ndarray, share: float) -> float:
    """What `share` of new values will reach, on average. Below the lowest value, a normal tail is assumed."""
    if len(values) == 0:
        return 0.0
    limit = np.quantile(values, 1 - share, method="weibull")
    if (1 - share) * (len(values) + 1) < 1 < len(values):
        spread = values.std(ddof=1) * (1 + 1 / len(values)) ** 0.5
        limit = min(limit, values.mean() - stdtrit(len(values) - 1, share) * spread)
    return float(limit)


def least_costly(wanted: np.ndarray, others: np.ndarray, share: float) -> float:
    """A threshold on log odds that at least `share` of the wanted samples reach.

    The target is a floor. So a threshold above even odds comes down for as long as that lets in none of the others.
    """
    limit = lower_limit(wanted, share) - 1e-9
    return min(limit, float(others[others < limit].max(initial=-1e-9)) + 1e-9) if limit > 0 else limit


def least_margin(margins: np.ndarray, wrong: np.ndarray, max_error: float) -> float:
    """The lowest margin above which the error is within bounds, both as counted and as the margins predict it.

    The count has one wrong call added. Alone, it would still let a lucky run of right calls set the limit.
    """
    order = np.argsort(-margins, kind="stable")
    called = np.arange(len(order)) + 1
    errors = np.maximum((wrong[order].cumsum() + 1) / (called + 1), expit(-margins[order]).cumsum() / called)
    ends_a_tie = np.append(np.diff(margins[order]) < 0, True)
    if not len(enough := np.flatnonzero((errors <= max_error) & ends_a_tie)):
        return NEVER
    return -NEVER if enough[-1] == len(order) - 1 else float(margins[order[enough[-1]]])


def fit_decision(scores: np.ndarray, labels: np.ndarray, classes: np.ndarray, targets: Targets) -> Decision:
    """`scores` are held-out. A row that is not finite, as when its fold lacked a class, is passed over."""
    usable, decision = np.isfinite(scores).all(1), Decision()
    scores, labels = scores[usable], labels[usable]
    if (target := targets.sensitivity or targets.specificity) and targets.positive in classes and len(classes) > 1:
        positive = classes.tolist().index(targets.positive)
        odds, is_positive = log_odds(scores, positive), labels == targets.positive
        limit = (
            least_costly(odds[is_positive], odds[~is_positive], target)
            if targets.sensitivity
            else -least_costly(-odds[~is_positive], -odds[is_positive], target)
        )
        decision = Decision(positive=positive, threshold=limit + 0.0, protects_positive=bool(targets.sensitivity))
    if targets.max_error:
        counts = (labels[:, None] == classes).sum(0).clip(1)
        decision = replace(decision, log_shares=tuple(np.log(counts / counts.sum()).round(6).tolist()))
        calls, margins = decision.calls(scores)
        no_call = least_margin(margins, classes[calls] != labels, targets.max_error) if len(calls) else NEVER
        decision = replace(decision, no_call=no_call)
    return decision
