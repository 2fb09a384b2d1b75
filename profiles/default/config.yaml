cores: all
rerun-incomplete: true
show-failed-logs: true
# A job's reason lists every input that changed, which fills the screen. `--quiet host` shows it again.
quiet: [host, reason]
