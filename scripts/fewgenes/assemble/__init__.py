"""Files, as the readers give them, put together as one cohort."""
