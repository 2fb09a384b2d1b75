"""The steps that are fitted to training samples: normalisation, rankers, searches and classifiers."""
