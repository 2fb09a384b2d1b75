rule normalise:
    """The training samples as z-scores, and as the logs that a portable panel takes."""
    input:
        cohort=rules.settle_genes.output.cohort,
    output:
        cohort="results/{dataset}/stages/normalised.npz",
        logs="results/{dataset}/stages/logs.npz",
        constants="results/{dataset}/stages/normalisation.tsv",
    log:
        "logs/{dataset}/normalise.log",
    group:
        "stages"
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=6),
    params:
        library=library("normalise"),
        normalise=dict(SETTINGS.normalise),
        seed=SETTINGS.seed,
    script:
        "../../scripts/normalise.py"
