rule normalise:
    """The training samples as z-scores."""
    input:
        cohort=rules.prepare.output.cohort,
        checked=ancient("results/{dataset}/stages/checked"),
    output:
        cohort="results/{dataset}/stages/normalised.npz",
        constants="results/{dataset}/stages/normalisation.tsv",
    log:
        "logs/{dataset}/normalise.log",
    group:
        "stages"
    conda:
        "../../envs/fewgenes.yaml"
    threads: 1
    resources:
        mem_mb=memory(6),
        runtime=minutes(10, 10),
    params:
        library=library("analysis"),
        normalise=SETTINGS["normalise"],
        seed=SETTINGS["seed"],
    script:
        "../../scripts/normalise.py"
