# Slurm. Add your site's account and partition to a copy of this folder, or on the command line:
#   --default-resources slurm_account=lab slurm_partition=short
executor: slurm
jobs: 200
local-cores: 1
latency-wait: 60

# squeue needs no accounting database, and reports a cancelled job in the words that the plugin knows.
slurm-status-command: squeue
# Otherwise a job's command line passes through one more shell, inside double quotes.
slurm-pass-command-as-script: true

keep-going: true
retries: 2
rerun-incomplete: true
scheduler: greedy
