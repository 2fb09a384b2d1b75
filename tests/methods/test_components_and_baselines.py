import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression

from fewgenes.methods.baselines import Dense, Majority
from fewgenes.methods.components import Fa, Ica, Pca
from fewgenes.model.rules import softmax
from support import as_cohort, classes_apart


def probabilities(method, x, y, new):
    fit = method.fit(as_cohort(x, y), seed=0, threads=1)
    return softmax(fit.rule.scores(new[:, fit.genes]))


def parts(method, x, y):
    return method.decomposition(as_cohort(x, y), seed=0)


@pytest.mark.parametrize("classes", [2, 4])
def test_pcda_is_pca_then_lda_with_equal_priors(classes):
    x, y = classes_apart(161, 12, classes)
    pca = PCA(0.85).fit(x[:61])
    lda = LinearDiscriminantAnalysis(priors=np.full(classes, 1 / classes)).fit(pca.transform(x[:61]), y[:61])
    np.testing.assert_allclose(parts(Pca(), x[:61], y[:61]).shares, pca.explained_variance_ratio_, rtol=1e-5)
    assert (probabilities(Pca(), x[:61], y[:61], x[61:]).argmax(1) == lda.predict(pca.transform(x[61:]))).all()


@pytest.mark.parametrize("nonlinearity", ["logcosh", "exp", "cube"])
def test_ica_is_a_rotation_of_pca_and_so_gives_the_same_probabilities(nonlinearity):
    (x, y), ica = classes_apart(150, 10, 3), Ica(nonlinearity=nonlinearity)
    np.testing.assert_allclose(*(probabilities(it, x[:50], y[:50], x[50:]) for it in (ica, Pca())), atol=1e-6)
    assert parts(ica, x, y).shares.sum() == pytest.approx(parts(Pca(), x, y).shares.sum())


def test_factor_loadings_recover_planted_factors():
    rng = np.random.default_rng(0)
    x = np.repeat(rng.normal(size=(400, 2)), 4, axis=1) + 0.3 * rng.normal(size=(400, 8))
    loadings = parts(Fa(), x, np.arange(400) % 2).loadings
    assert sorted(loadings.round().tolist()) == [[0] * 4 + [1] * 4, [1] * 4 + [0] * 4]


@pytest.mark.parametrize("classes", [2, 3])
def test_the_dense_model_is_logistic_regression_on_all_genes(classes):
    x, y = classes_apart(61, 200, classes)
    expected = LogisticRegression(class_weight="balanced", tol=1e-8).fit(x[:41], y[:41]).predict_proba(x[41:])
    np.testing.assert_allclose(probabilities(Dense(), x[:41], y[:41], x[41:]), expected, atol=0.02)


def test_the_majority_class_reads_no_gene():
    found = probabilities(Majority(), np.zeros((40, 2)), [0, 1, 1, 1] * 10, np.array([[7, -7]]))
    np.testing.assert_allclose(found, [[0.25, 0.75]])
