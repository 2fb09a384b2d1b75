cores: all
rerun-incomplete: true
show-failed-logs: true
# A job's reason lists every input that changed, which fills the screen. `--quiet host` shows it again.
quiet: [host, reason]
# The default solves a linear program after each job, which takes longer than it saves.
scheduler: greedy
