# Pods that an operator spawns, whose tolerations are set somewhere other than
# on the operator's own pod. Paths are key paths into the chart's values or the
# custom resource.
#
#   name          what a finding calls the pods
#   chart         the chart whose values govern them; `versions` is a semver range of it
#   group, kind   or the custom resource that governs them
#   tolerations   paths of toleration lists; all of them count, and the first is the one to edit
#   when          the pods exist only if all of these match
#   unless        the pods do not need the control plane if any of these matches
#   excludeNodes  path of a "k=v,k=v" string; a node with all of those labels is left out
#   runs          every-node         a pod is pinned to each node, and stays Pending on a tainted one
#                 selected-nodes     the same, on each selected node
#                 one-selected-node  any selected node will do: a fault only if none is tolerated
#                 anywhere           need not run on the control plane: only a note
#   selector      path of the label selector that selects the nodes; or `affinity`, path of a
#                 nodeAffinity; or `nodeSelector`, path of a label map. Unset, the entry does not apply
#   effect        what happens without the toleration
operators:
  - name: trivy-operator node-collector
    chart: trivy-operator
    versions: ">=0.22.0"
    tolerations: [[nodeCollector, tolerations]]
    unless:
      - {path: [nodeCollector, useNodeSelector], equals: false}
      - {path: [operator, configAuditScannerEnabled], equals: false}
      - {path: [operator, infraAssessmentScannerEnabled], equals: false}
    excludeNodes: [nodeCollector, excludeNodes]
    runs: every-node
    effect: one Job stays Pending for ever and holds up the other nodes' scans
  # Older charts give the node-collector the scan jobs' tolerations.
  - name: trivy-operator node-collector
    chart: trivy-operator
    versions: ">=0.20.2 <0.22.0"
    tolerations: [[trivyOperator, scanJobTolerations]]
    unless:
      - {path: [nodeCollector, useNodeSelector], equals: false}
      - {path: [operator, configAuditScannerEnabled], equals: false}
      - {path: [operator, infraAssessmentScannerEnabled], equals: false}
    excludeNodes: [nodeCollector, excludeNodes]
    runs: every-node
    effect: one Job stays Pending for ever and holds up the other nodes' scans
  - name: trivy-operator node-collector
    chart: trivy-operator
    versions: ">=0.14.0 <0.20.2"
    tolerations: [[trivyOperator, scanJobTolerations]]
    unless:
      - {path: [operator, configAuditScannerEnabled], equals: false}
      - {path: [operator, infraAssessmentScannerEnabled], equals: false}
    excludeNodes: [nodeCollector, excludeNodes]
    runs: every-node
    effect: one Job stays Pending for ever and holds up the other nodes' scans
  - name: trivy-operator node-collector
    chart: trivy-operator
    versions: ">=0.11.1 <0.14.0"
    tolerations: [[trivyOperator, scanJobTolerations]]
    unless:
      - {path: [operator, configAuditScannerEnabled], equals: false}
      - {path: [operator, infraAssessmentScannerEnabled], equals: false}
    runs: every-node
    effect: one Job stays Pending for ever and holds up the other nodes' scans
  - name: trivy-operator scan jobs
    chart: trivy-operator
    tolerations: [[trivyOperator, scanJobTolerations]]
    runs: anywhere
    effect: scans run on the other nodes only

  - name: system-upgrade Plan jobs
    group: upgrade.cattle.io
    kind: Plan
    tolerations: [[spec, tolerations]]
    runs: selected-nodes
    selector: [spec, nodeSelector]
    effect: the node's Job stays Pending and the node is never upgraded

  # From 1.20 the drivers are configured in a chart of their own.
  - name: Rook CSI node plugins
    chart: rook-ceph
    versions: "<1.20.0"
    tolerations:
      - [csi, pluginTolerations]
      - [csi, rbdPluginTolerations]
      - [csi, cephFSPluginTolerations]
    unless:
      - {path: [csi, disableCsiDriver], equals: "true"}
      - {path: [csi, disableCsiDriver], equals: true}
    runs: anywhere
    effect: pods on the control plane cannot mount Ceph volumes
  - name: Rook Ceph monitors
    group: ceph.rook.io
    kind: CephCluster
    tolerations: [[spec, placement, mon, tolerations], [spec, placement, all, tolerations]]
    runs: one-selected-node
    affinity: [spec, placement, mon, nodeAffinity]
    effect: the monitors never start, so there is no Ceph cluster
  - name: Rook Ceph managers
    group: ceph.rook.io
    kind: CephCluster
    tolerations: [[spec, placement, mgr, tolerations], [spec, placement, all, tolerations]]
    runs: one-selected-node
    affinity: [spec, placement, mgr, nodeAffinity]
    effect: the managers stay Pending
  - name: Rook Ceph OSDs
    group: ceph.rook.io
    kind: CephCluster
    tolerations: [[spec, placement, osd, tolerations], [spec, placement, all, tolerations]]
    runs: one-selected-node
    affinity: [spec, placement, osd, nodeAffinity]
    effect: no OSD is created on those nodes
  - name: Rook Ceph daemons
    group: ceph.rook.io
    kind: CephCluster
    tolerations: [[spec, placement, all, tolerations], [spec, placement, mon, tolerations]]
    runs: one-selected-node
    affinity: [spec, placement, all, nodeAffinity]
    effect: the monitors never start, so there is no Ceph cluster

  - name: Prometheus pods
    group: monitoring.coreos.com
    kind: Prometheus
    tolerations: [[spec, tolerations]]
    runs: one-selected-node
    nodeSelector: [spec, nodeSelector]
    effect: the pods stay Pending
  - name: Prometheus pods
    group: monitoring.coreos.com
    kind: Prometheus
    tolerations: [[spec, tolerations]]
    runs: one-selected-node
    affinity: [spec, affinity, nodeAffinity]
    effect: the pods stay Pending
  - name: Alertmanager pods
    group: monitoring.coreos.com
    kind: Alertmanager
    tolerations: [[spec, tolerations]]
    runs: one-selected-node
    nodeSelector: [spec, nodeSelector]
    effect: the pods stay Pending
  - name: Alertmanager pods
    group: monitoring.coreos.com
    kind: Alertmanager
    tolerations: [[spec, tolerations]]
    runs: one-selected-node
    affinity: [spec, affinity, nodeAffinity]
    effect: the pods stay Pending
  - name: ThanosRuler pods
    group: monitoring.coreos.com
    kind: ThanosRuler
    tolerations: [[spec, tolerations]]
    runs: one-selected-node
    nodeSelector: [spec, nodeSelector]
    effect: the pods stay Pending
  - name: ThanosRuler pods
    group: monitoring.coreos.com
    kind: ThanosRuler
    tolerations: [[spec, tolerations]]
    runs: one-selected-node
    affinity: [spec, affinity, nodeAffinity]
    effect: the pods stay Pending

  - name: VMAgent pods
    group: operator.victoriametrics.com
    kind: VMAgent
    tolerations: [[spec, tolerations]]
    runs: one-selected-node
    nodeSelector: [spec, nodeSelector]
    effect: the pods stay Pending
  - name: VMAgent pods
    group: operator.victoriametrics.com
    kind: VMAgent
    tolerations: [[spec, tolerations]]
    runs: one-selected-node
    affinity: [spec, affinity, nodeAffinity]
    effect: the pods stay Pending
  - name: VMSingle pods
    group: operator.victoriametrics.com
    kind: VMSingle
    tolerations: [[spec, tolerations]]
    runs: one-selected-node
    nodeSelector: [spec, nodeSelector]
    effect: the pods stay Pending
  - name: VMSingle pods
    group: operator.victoriametrics.com
    kind: VMSingle
    tolerations: [[spec, tolerations]]
    runs: one-selected-node
    affinity: [spec, affinity, nodeAffinity]
    effect: the pods stay Pending

  - name: CloudNativePG instances
    group: postgresql.cnpg.io
    kind: Cluster
    tolerations: [[spec, affinity, tolerations]]
    runs: one-selected-node
    nodeSelector: [spec, affinity, nodeSelector]
    effect: the pods stay Pending
  - name: CloudNativePG instances
    group: postgresql.cnpg.io
    kind: Cluster
    tolerations: [[spec, affinity, tolerations]]
    runs: one-selected-node
    affinity: [spec, affinity, nodeAffinity]
    effect: the pods stay Pending
