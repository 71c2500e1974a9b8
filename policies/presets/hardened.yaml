# Two of the example rules: releases retry, and workloads have probes and a security context.
policies:
  - examples/remediation-retries
  - examples/workload-hardening
