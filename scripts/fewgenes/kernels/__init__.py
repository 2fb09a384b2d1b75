"""Compiled inner loops. Each has a plain caller in `fewgenes.methods`, and a slow twin in the tests."""
