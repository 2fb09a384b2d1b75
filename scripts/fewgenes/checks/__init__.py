"""What a cohort can support: its values, replicates, confounders and class sizes."""
