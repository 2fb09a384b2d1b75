rule components:
    """PCA, FA or ICA of the selected genes, then Fisher's discriminant."""
    input:
        selected("components"),
    output:
        contributions="results/{dataset}/stages/{method}/contributions.tsv",
        loadings="results/{dataset}/stages/{method}/loadings.tsv",
        scores="results/{dataset}/stages/{method}/scores.tsv",
    log:
        "logs/{dataset}/components/{method}.log",
    localrule: True
    conda:
        "../../envs/fewgenes.yaml"
    threads: 1
    resources:
        mem_mb=memory(6),
        runtime=minutes(10, 10),
    params:
        library=library("analysis"),
        settings=SETTINGS["components"],
        seed=SETTINGS["seed"],
    script:
        "../../scripts/components.py"
