cores: all
rerun-incomplete: true
# Each job says what matters itself. `--quiet host` brings back Snakemake's account of every job.
quiet: [rules, host, reason]
