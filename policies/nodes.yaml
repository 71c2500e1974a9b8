# The nodes that each distribution has by default. A node here stands for all of its kind, so
# labels that no node of the profile carries are unknown, not absent.
profiles:
  # With no configuration: a tainted control plane, with either of the values in use.
  assumed:
    - name: control-plane
      labels: {node-role.kubernetes.io/control-plane: ""}
      taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]
    - name: control-plane
      labels: {node-role.kubernetes.io/control-plane: "true"}
      taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]
    - name: control-plane
      labels: {node-role.kubernetes.io/control-plane: ""}
      taints: [{key: node-role.kubernetes.io/control-plane, value: "true", effect: NoSchedule}]
    - name: control-plane
      labels: {node-role.kubernetes.io/control-plane: "true"}
      taints: [{key: node-role.kubernetes.io/control-plane, value: "true", effect: NoSchedule}]
    - name: worker
  kubeadm: &tainted
    - name: control-plane
      labels: {node-role.kubernetes.io/control-plane: ""}
      taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]
    - name: worker
  talos: *tainted
  openshift:
    - name: control-plane
      labels: {node-role.kubernetes.io/control-plane: "", node-role.kubernetes.io/master: ""}
      taints: [{key: node-role.kubernetes.io/master, effect: NoSchedule}]
    - name: worker
      labels: {node-role.kubernetes.io/worker: ""}
  # Older releases of k3s and RKE2 also set the master label; it is kept so as to raise no false alarm.
  k3s:
    - name: server
      labels: {node-role.kubernetes.io/control-plane: "true", node-role.kubernetes.io/master: "true"}
    - name: agent
  rke2:
    - name: server
      labels:
        node-role.kubernetes.io/control-plane: "true"
        node-role.kubernetes.io/etcd: "true"
        node-role.kubernetes.io/master: "true"
    - name: agent
  managed:
    - name: worker

# Text at the start of a key that shows a managed cloud, or a control plane without a taint. Where
# a repository has one, findings that rest on an assumed control plane are notes.
untaintedMarks:
  talos: ["allowSchedulingOnControlPlanes: true", "allowSchedulingOnMasters: true"]
  k3s: ["image: rancher/k3s-upgrade", "image: docker.io/rancher/k3s-upgrade", "apiVersion: helm.cattle.io/", "apiVersion: k3s.cattle.io/"]
  aks: [kubernetes.azure.com/, clusterconfig.azure.com/, azure.workload.identity/, service.beta.kubernetes.io/azure-]
  eks: [eks.amazonaws.com/, alb.ingress.kubernetes.io/]
  gke: [cloud.google.com/, iam.gke.io/, networking.gke.io/]

# Namespaces that a cluster, or the installation of its deployer, brings. A trailing * matches any ending.
systemNamespaces: [default, kube-system, kube-public, kube-node-lease, flux-system, argocd, openshift*, gke-*, gmp-*, aks-*]
