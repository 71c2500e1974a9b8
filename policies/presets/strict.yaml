# For a repository that is rebuilt from nothing, unattended: what would heal by retry or go missing
# in silence is an error, and advice on versions is a warning.
rules:
  capability-race: error
  chart-lock-drift: error
  chart-not-bumped: error
  crd-not-ordered: error
  crd-not-upgraded: error
  dag-drift: error
  daemonset-skips-control-plane: error
  floating-pin: warning
  missing-value: error
  namespace-not-created: error
  operator-pod-toleration: error
  pin-cluster-skew: warning
  pin-drift: error
  undefined-variable: error
  unknown-value: error
  unused-suppression: error
