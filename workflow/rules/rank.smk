rule rank:
    """Score every gene by one measure."""
    input:
        cohort=rules.normalise.output.cohort,
        sized_by=rules.settle_genes.output.cohort,
    output:
        "results/{dataset}/stages/ranking/{measure}.tsv",
    log:
        "logs/{dataset}/rank/{measure}.log",
    group:
        "stages"
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=3, size_mb=cohort_mb),
    params:
        library=library("rank"),
    script:
        "../../scripts/rank.py"


rule select:
    """Keep the top M genes."""
    input:
        cohort=rules.normalise.output.cohort,
        sized_by=rules.settle_genes.output.cohort,
        ranking=rules.rank.output[0],
    output:
        "results/{dataset}/stages/selected/{measure}-{top}.npz",
    log:
        "logs/{dataset}/select/{measure}-{top}.log",
    group:
        "stages"
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=3, size_mb=cohort_mb),
    params:
        library=library("select_genes"),
    script:
        "../../scripts/select_genes.py"
