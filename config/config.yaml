# The example: 83 small round blue cell tumours of four kinds (resources/example/README.md).
# `fewgenes init` writes a file like this for your own cohort, and config/README.md lists every key.
datasets:
  example:
    expression: resources/example/expression.tsv.gz
    samples: resources/example/samples.tsv
    annotation: resources/example/genes.tsv
    label: subtype
    split: set
