"""The stored model, and calls on new samples from it alone."""
