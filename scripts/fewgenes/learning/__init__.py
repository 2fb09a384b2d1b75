"""The numerical work of fitting: preprocessing, rankers, searches and classifiers."""
