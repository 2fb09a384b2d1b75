# Add your site's account and partition: --default-resources slurm_account=NAME slurm_partition=NAME
executor: slurm
jobs: 100
local-cores: 2
# Each retry asks for more memory and time.
retries: 2
latency-wait: 60
rerun-incomplete: true
show-failed-logs: true
quiet: [host, reason]
