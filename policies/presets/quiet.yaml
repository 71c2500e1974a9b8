# For the first weeks in an old repository: warnings about leftovers, and about what may well be
# supplied from outside the repository, are notes. No error is lowered.
rules:
  argo-crd-out-of-sync: note
  argo-ignore-too-broad: note
  chart-lock-drift: note
  crd-no-provider: note
  file-not-listed: note
  missing-value: note
  unknown-value: note
