# Every figure and table of both papers, in results/papers/. docs/papers.md discusses them.
papers:
  # For the whole GCM study, put gcm in place of gcm-1363, or beside it.
  studies: [leukemia, srbct, lymphoma, gcm-1363]
  overrides:
    lymphoma: {seeds: 3}
    gcm-1363: {top: 100, generations: 200, seeds: 3}
    gcm: {top: 100, generations: 200, seeds: 3}
ga_svm:
  runs: 10
exact:
  max_size: 3
