# One machine: every core that this process may use, and one job at a time on the GPU.
cores: all
resources:
  gpu: 1

keep-going: true
retries: 2
rerun-incomplete: true
scheduler: greedy
