"""A decision's limits for a bridged rule, whose scores are on another scale."""

from dataclasses import replace

import numpy as np

from fewgenes.model.decision import Decision, log_odds
from fewgenes.model.portable_rule import PortableRule

DRAWS = 20_000


def _simulated(rule: PortableRule, covariance: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The scores of patients as the rule itself imagines them. Both rules are given the same draws."""
    noise = np.random.default_rng(0).standard_normal((len(y), len(covariance)))
    values, vectors = np.linalg.eigh(covariance)
    return rule.scores(rule.means[y] + noise @ (vectors * values.clip(0) ** 0.5) @ vectors.T)


def carried_over(decision: Decision, home: PortableRule, lab: PortableRule) -> Decision:
    """The threshold protects the same share of its class as at home, and the calls made are as seldom wrong.

    What is still unknown about the lab's platform counts as noise there, so the limits grow more cautious.
    """
    if not decision.has_targets:
        return decision
    shares = np.exp(decision.log_shares or np.zeros(len(home.means)))
    y = np.repeat(np.arange(len(shares)), np.ceil(DRAWS * shares / shares.sum()).astype(int))
    before, after, carried = _simulated(home, home.patient, y), _simulated(lab, lab.patient + lab.platform, y), decision
    if decision.positive is not None and decision.threshold:
        rows = (
            slice(None)
            if decision.protects_positive is None
            else (y == decision.positive) == decision.protects_positive
        )
        old, new = (log_odds(scores[rows], decision.positive) for scores in (before, after))
        threshold = new.mean() + (decision.threshold - old.mean()) * new.std() / old.std()
        carried = replace(carried, threshold=float(threshold))
    if decision.no_call is not None:
        (calls, margins), (new_calls, new_margins) = decision.calls(before), carried.calls(after)
        if (is_called := margins >= decision.no_call).any():
            error = ((calls != y)[is_called].sum() + 1) / is_called.sum()
            order = np.argsort(-new_margins)
            is_within = (new_calls != y)[order].cumsum() <= error * np.arange(1, len(y) + 1)
            carried = replace(carried, no_call=float(new_margins[order][is_within].min(initial=new_margins.max())))
    return carried
