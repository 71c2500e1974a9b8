# Charts whose DaemonSet is a node agent: it does its work only on the nodes where it runs.
#
#   chart        the upstream chart's name
#   pod          path of the values that hold its tolerations, nodeSelector and affinity
#   unless       it is no DaemonSet if any of these matches
#   untolerated  by default it tolerates no control-plane taint, so it is judged from the
#                values alone when the chart cannot be fetched
nodeAgents:
  - chart: alloy
    pod: [controller]
    unless: &not-a-daemonset
      - {path: [controller, type], equals: deployment}
      - {path: [controller, type], equals: statefulset}
    untolerated: true
  - {chart: grafana-agent, pod: [controller], unless: *not-a-daemonset, untolerated: true}
  - chart: fluent-bit
    pod: []
    unless: [{path: [kind], equals: Deployment}]
    untolerated: true
  - {chart: fluentd, pod: []}
  - {chart: filebeat, pod: []}
  - {chart: promtail, pod: []}
  - {chart: vector, pod: []}
  - {chart: falco, pod: []}
  - {chart: prometheus-node-exporter, pod: []}
  - {chart: node-problem-detector, pod: []}
  - {chart: opentelemetry-collector, pod: []}

# Operators that remove foreign labels from the objects they generate, on each reconcile.
#
#   chart, versions  the operator's chart, and the range of its appVersion that does so
#   group, kinds     the custom resources that it generates objects for
#   generates        the resources that it generates
#   cure             path of the field that makes it set the labels itself
labelWipers:
  - name: the VictoriaMetrics operator
    chart: victoria-metrics-operator
    versions: "<0.64.0"
    group: operator.victoriametrics.com
    kinds: [VMAgent, VMAlert, VMAlertmanager, VMAuth, VMCluster, VMSingle, VLogs]
    generates: [services, secrets]
    cure: [spec, managedMetadata, labels]
