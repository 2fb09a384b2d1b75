# The numbers that the two papers print. They are only ever shown beside ours.

# Sun, Xu & Yin (2015), Principal component-based feature selection for tumor classification.
sun:
  components: 11
  table1: # factors: each factor's contribution, in percent
    2: [74.1132, 62.1731]
    4: [54.6000, 32.3778, 29.6459, 27.9934]
  table2:
    original: {training: {ALL-T: 8, ALL-B: 19, AML: 11}, test: {ALL-T: 2, ALL-B: 18, AML: 14}}
    adjusted: {training: {ALL-T: 6, ALL-B: 21, AML: 11}, test: {ALL-T: 4, ALL-B: 16, AML: 14}}
  table3:
    pca: {errors: 1, called_ALL: 21, called_AML: 13}
    fa: {errors: 12, called_ALL: 8, called_AML: 26}
    ica: {errors: 20, called_ALL: 0, called_AML: 34}

# Agrawal & Bala, A hybrid approach for selection of relevant features for microarray datasets.
agrawal_bala:
  table1:
    leukemia: {genes: 7129, classes: 3, training: 38, test: 34}
    srbct: {genes: 2308, classes: 4, training: 63, test: 20}
    lymphoma: {genes: 4026, classes: 3, training: 62, test: 0}
    gcm: {genes: 16063, classes: 14, training: 144, test: 54}
  table2:
    leukemia: &parameters {population: 50, top: 50, generations: 500, crossover: 0.98, mutation: 0.02}
    srbct: *parameters
    lymphoma: *parameters
    gcm: {<<: *parameters, top: 100, generations: 200}
  table3: # genes, percent
    leukemia: {information_gain: [2, 100], twoing: [2, 100], gini: [2, 100], sum_of_variances: [2, 100]}
    srbct: {information_gain: [3, 100], twoing: [3, 100], gini: [3, 100], sum_of_variances: [3, 100]}
    lymphoma: {information_gain: [3, 100], twoing: [4, 100], gini: [3, 100], sum_of_variances: [3, 100]}
    gcm: {information_gain: [38, 76.08], twoing: [34, 73.91], gini: [38, 78.26], sum_of_variances: [31, 71.73]}
  table4: # positions in the study's file, from 1
    leukemia: [[6855, 5543], [758, 4050], [1834, 5171], [1834, 2642]]
    srbct:
      [[417, 509, 1613], [255, 1003, 1613], [255, 554, 1613], [255, 1613, 2046], [187, 1601, 1613],
       [255, 509, 1613], [187, 842, 1613]]
    lymphoma:
      [[678, 3763, 3805], [678, 758, 788], [758, 3734, 3760], [2683, 2736, 3760], [734, 2841, 3763],
       [768, 3735, 3763]]
    gcm:
      [[331, 665, 676, 928, 1403, 1429, 1685, 2156, 2161, 2170, 2413, 3054, 3087, 3361, 3537, 3365, 3535, 3772,
        3919, 4142, 4351, 4390, 4479, 4610, 4882, 4984, 5119, 5308, 5463, 5647, 5772, 5998, 6027, 6141, 6425,
        6702, 6723, 13869]]
  table5: # method, percent, genes
    leukemia: [[Agrawal & Bala, 100, 2], [Fu & Liu, 97.04, 4], [Guyon et al., 100, 8], [Tibshirani et al., 100, 21]]
    srbct: [[Agrawal & Bala, 100, 3], [Fu & Liu, 100, 19], [Tibshirani et al., 100, 43], [Khan et al., 100, 96]]
    lymphoma: [[Agrawal & Bala, 100, 3]]
    gcm:
      [[Agrawal & Bala, 78.26, 38], [Ramaswamy et al., 78, 16063], [Ramaswamy et al., 70.8, 30],
       [Ramaswamy et al., 75.5, 6400]]
