"""Files as users bring them, read into one checked cohort."""
