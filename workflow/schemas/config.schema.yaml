# Every key, and every default. fewgenes/config.py adds the keys of dataset.schema.yaml to a dataset and to
# a validation cohort, and fills in the names of methods, rankers and studies.
# `message` replaces an error that would be cryptic.
$schema: https://json-schema.org/draft/2020-12/schema
$defs:
  method: &method {enum: []}
  study: &study {enum: []}
  measure: &measure {enum: []}
  count: &count {type: integer, minimum: 1}
  share: &share {type: number, minimum: 0, maximum: 1}
  positive: &positive {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1.0e+9}
  section: &section {type: object, additionalProperties: false, default: {}}
  name: &name
    pattern: ^(?!papers$)\w[\w.-]*$
    message: "{!r} cannot name a folder of results. Use letters, digits, `.`, `_` and `-`, and not `papers`."
  validation: &validation
    type: object
    additionalProperties: false
    required: [expression]
    properties:
      align:
        description: How to bring a cohort that is on another scale in line with the training samples.
        enum: [sample, cohort, none]
        default: sample
  dataset: &dataset
    type: object
    additionalProperties: false
    allOf:
      - oneOf: [required: [expression], required: [study]]
        message: give either `expression` (your matrix) or `study` (from the catalogue).
    properties:
      study: {<<: *study, description: A study of the catalogue to download and analyse.}
      validation:
        description: Other cohorts to score with the final model.
        type: object
        propertyNames: *name
        additionalProperties: *validation
        default: {}

type: object
additionalProperties: false
properties:
  datasets:
    description: The cohorts to analyse, by the name of their folder in results/.
    type: object
    propertyNames: *name
    additionalProperties: *dataset
    default: {}
  seed: {description: Every random choice derives from it., type: integer, default: 0}
  mirror:
    description: A folder or address that holds <study>/<file name>, tried before the network.
    type: [string, "null"]
    default: null
  primary:
    <<: *method
    description: The method behind the headline, the permutation test and model.json.
    default: panel
  compare:
    description: The methods to evaluate on the same folds as the primary one.
    type: array
    items: *method
    default: [panel, ga_svm, pca, fa, ica, top_lda, dense, majority]

  normalise:
    <<: *section
    properties:
      floor: {description: Raise lower values to this., type: [number, "null"], default: null}
      ceiling: {description: Lower higher values to this., type: [number, "null"], default: null}
      log: {description: Take log2 of values that are not logs already., type: boolean, default: true}
      per_sample:
        description: Centre each sample on its median, or give it mean 0 and variance 1.
        enum: [none, median, standardise]
        default: none

  evaluation:
    <<: *section
    properties:
      folds: {description: Outer folds., type: integer, minimum: 2, default: 5}
      repeats:
        description: Times that the folds are drawn. `auto` is 5, and fewer for a large cohort.
        anyOf: [*count, const: auto]
        default: auto
      jobs:
        description: The number of jobs that share a method's folds. Methods not listed take one.
        type: object
        propertyNames: *method
        additionalProperties: *count
        default: {ga_svm: 2}
  permutation:
    <<: *section
    properties:
      count:
        description: Label shuffles. `auto` is 200, and fewer for a large cohort. 0 skips the test.
        anyOf: [{type: integer, minimum: 0}, const: auto]
        default: auto
      jobs: {<<: *count, description: The number of jobs that share them., default: 2}

  panel:
    <<: *section
    properties:
      n_genes:
        description: The panel's size. `auto` takes the smallest within one standard error of the best.
        anyOf: [*count, const: auto]
        default: auto
      max_genes:
        description: The most that `auto` considers. By default it grows with the number of classes.
        type: [integer, "null"]
        minimum: 1
        default: null
      cv: &cv {description: Inner folds., type: integer, minimum: 2, default: 5}
  ga_svm:
    <<: *section
    properties:
      measure: {<<: *measure, description: The ranker that picks the candidates., default: gini}
      top: {<<: *count, description: "Candidates, the paper's M.", default: 50}
      population: {description: Chromosomes a generation., type: integer, minimum: 2, default: 50}
      generations: {<<: *count, description: Generations a run., default: 500}
      crossover: {<<: *share, description: The chance that two parents cross., default: 0.98}
      mutation: {<<: *share, description: The chance that a bit flips., default: 0.02}
      max_genes: {description: A hard cap on the panel's size., type: [integer, "null"], minimum: 1, default: null}
      runs: {<<: *count, description: Independent runs. The fittest wins., default: 1}
      C: {<<: *positive, description: The SVM's cost., default: 100}
      gamma: {<<: *positive, description: The width of its RBF kernel., default: 0.01}
      cv: *cv
      max_samples:
        description: A search scores at most this many samples. The final SVM is fitted to all.
        type: integer
        minimum: 20
        default: 300
  exact:
    <<: *section
    properties:
      max_size:
        description: Score every subset of the GA's candidates up to this size. `auto` is 3, or 2 for many classes. 0 skips it.
        anyOf: [{type: integer, minimum: 0}, const: auto]
        default: auto
  components:
    <<: *section
    properties:
      measure: {<<: *measure, description: The ranker that picks the genes., default: bhattacharyya}
      top: {<<: *count, description: Genes to decompose., default: 34}
      variance: {<<: *share, description: The share of variance that the components reach., default: 0.85}
      nonlinearity: {description: FastICA's contrast., enum: [logcosh, exp, cube], default: logcosh}
  top_lda:
    <<: *section
    properties:
      measure: {<<: *measure, description: The ranker that picks the genes., default: t_statistic}
      top: {<<: *count, description: Genes to keep., default: 10}
      shrinkage: {<<: *share, description: How far correlations shrink to 0., default: 0.3}
  dense:
    <<: *section
    properties:
      C: {<<: *positive, description: The inverse of the ridge penalty., default: 1}

  papers:
    description: Reproduce both papers, with the settings of `ga_svm`, `exact` and `components`.
    type: object
    additionalProperties: false
    required: [studies]
    properties:
      studies:
        description: The studies for GA-SVM. Sun et al. is reproduced if they include leukemia.
        type: array
        items: *study
        minItems: 1
        uniqueItems: true
      overrides:
        description: By study, its own `top` and `generations`.
        type: object
        propertyNames: *study
        additionalProperties:
          type: object
          additionalProperties: false
          properties: {top: *count, generations: *count}
        default: {}
      measures:
        description: The rankers for the paper's protocol. The other protocols and exact search use `ga_svm.measure`.
        type: array
        items: *measure
        minItems: 1
        default: [information_gain, twoing, gini, sum_of_variances]
