rule components:
    """PCA, FA or ICA of the selected genes, then Fisher's discriminant."""
    input:
        lambda w: selected(w.method),
    output:
        contributions="results/{dataset}/stages/{method}/contributions.tsv",
        loadings="results/{dataset}/stages/{method}/loadings.tsv",
        scores="results/{dataset}/stages/{method}/scores.tsv",
    log:
        "logs/{dataset}/components/{method}.log",
    wildcard_constraints:
        method="|".join(with_stage("components")),
    localrule: True
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=6),
    params:
        library=library("stage"),
        procedure=lambda w: procedure(w.method),
        seed=SETTINGS.seed,
    script:
        "../../scripts/stage.py"
