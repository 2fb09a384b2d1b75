import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression

from fewgenes.methods.baselines import DenseLogistic, MajorityClass
from fewgenes.methods.components import ComponentDiscriminant
from support import classes_apart


@pytest.mark.parametrize("classes", [2, 4])
def test_pcda_is_pca_then_lda_with_equal_priors(classes):
    x, y = classes_apart(161, 12, classes)
    pca = PCA(0.85).fit(x[:61])
    model = ComponentDiscriminant("pca").fit(x[:61], y[:61])
    lda = LinearDiscriminantAnalysis(priors=np.full(classes, 1 / classes)).fit(pca.transform(x[:61]), y[:61])
    np.testing.assert_allclose(model.shares_, pca.explained_variance_ratio_)
    assert (model.predict(x[61:]) == lda.predict(pca.transform(x[61:]))).all()


@pytest.mark.parametrize("nonlinearity", ["logcosh", "exp", "cube"])
def test_ica_is_a_rotation_of_pca_and_so_gives_the_same_probabilities(nonlinearity):
    x, y = classes_apart(150, 10, 3)
    pca = ComponentDiscriminant("pca").fit(x[:50], y[:50])
    ica = ComponentDiscriminant("ica", nonlinearity=nonlinearity, random_state=0).fit(x[:50], y[:50])
    np.testing.assert_allclose(ica.predict_proba(x[50:]), pca.predict_proba(x[50:]), atol=1e-6)
    assert ica.shares_.sum() == pytest.approx(pca.shares_.sum())


def test_factor_loadings_recover_planted_factors():
    rng = np.random.default_rng(0)
    x = np.repeat(rng.normal(size=(400, 2)), 4, axis=1) + 0.3 * rng.normal(size=(400, 8))
    loadings = ComponentDiscriminant("fa").fit(x, np.arange(400) % 2).loadings_
    assert sorted(loadings.round().tolist()) == [[0] * 4 + [1] * 4, [1] * 4 + [0] * 4]


@pytest.mark.parametrize("classes", [2, 3])
def test_the_dense_model_is_logistic_regression_on_all_genes(classes):
    x, y = classes_apart(61, 200, classes)
    expected = LogisticRegression(class_weight="balanced", tol=1e-8).fit(x[:41], y[:41]).predict_proba(x[41:])
    np.testing.assert_allclose(DenseLogistic().fit(x[:41], y[:41]).predict_proba(x[41:]), expected, atol=0.02)


def test_the_majority_class_reads_no_gene():
    model = MajorityClass().fit(np.zeros((4, 2)), ["a", "b", "b", "b"])
    np.testing.assert_allclose(model.predict_proba([[7, -7]]), [[0.25, 0.75]])
