# A plain `include:` would forget which rule is the default.
include: "workflow/Snakefile", overwrite_default_target=True
