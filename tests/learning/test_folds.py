import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fewgenes.learning.folds import assign_folds, search_splits


@given(classes=st.integers(2, 5), copies=st.integers(1, 3), seed=st.integers(0, 999))
def test_folds_are_stratified_and_keep_groups_whole(classes, copies, seed):
    rng = np.random.default_rng(seed)
    y = np.repeat(np.arange(classes), rng.integers(5, 12, classes))
    y, groups = np.repeat(y, copies), np.repeat(np.arange(len(y)), copies)
    table = pd.DataFrame({"y": y, "group": groups, "fold": assign_folds(y, groups, 5, rng)})
    assert (table.groupby("group")["fold"].nunique() == 1).all()
    assert np.ptp(pd.crosstab(table["y"], table["fold"]).to_numpy(), axis=1).max() <= copies


def test_a_thinned_search_keeps_small_classes_whole():
    y = np.repeat([0, 1, 2], [500, 300, 8])
    held_out = np.concatenate([test for _, test in search_splits(y, None, 5, most=100, seed=0)])
    assert np.bincount(y[held_out]) == pytest.approx([46, 46, 8])
