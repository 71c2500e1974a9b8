# Which upstream charts and operators supply which API groups. The table speaks
# where rendering cannot: for charts that were not fetched, and for operators
# that register their CRDs once they run.
#
#   name      what a finding calls the provider
#   charts    upstream chart names (an OCI reference's last segment), CRD-only charts included
#   groups    API groups; a leading "*." matches any subdomain
#   kinds     only these kinds, where several products share a group
#   runtime   the running operator registers the CRDs, not the chart
#   templated by default the chart installs the CRDs from templates/ and not from crds/, so Helm
#             cannot install a plain resource of theirs in the same release
#   images    image name suffixes that identify the operator in plain manifests
#   webhook   by default it guards its own groups with a fail-closed admission webhook
#   optional  the chart may supply these groups but need not: they are a side line, sit
#             behind a switch, or unrelated products share the chart's name
providers:
  # Delivery
  - name: flux
    charts: [flux2]
    groups: [source.toolkit.fluxcd.io, kustomize.toolkit.fluxcd.io, helm.toolkit.fluxcd.io, notification.toolkit.fluxcd.io, image.toolkit.fluxcd.io]
  - name: flux source-watcher
    charts: [flux2]
    groups: [source.extensions.fluxcd.io]
    optional: true
  - name: flux-operator
    charts: [flux-operator]
    groups: [fluxcd.controlplane.io]
  - name: flux-instance
    charts: [flux-instance]
    groups: [source.toolkit.fluxcd.io, kustomize.toolkit.fluxcd.io, helm.toolkit.fluxcd.io, notification.toolkit.fluxcd.io]
    runtime: true
    images: [controlplaneio-fluxcd/flux-operator]
  - name: flux-instance extra components
    charts: [flux-instance]
    groups: [image.toolkit.fluxcd.io, source.extensions.fluxcd.io]
    runtime: true
    images: [controlplaneio-fluxcd/flux-operator]
    optional: true
  - name: flagger
    charts: [flagger]
    groups: [flagger.app]
  - name: tofu-controller
    charts: [tofu-controller, tf-controller]
    groups: [infra.contrib.fluxcd.io]
  - name: argo-cd
    charts: [argo-cd]
    groups: [argoproj.io]
    kinds: [Application, ApplicationSet, AppProject]
  - name: argo-rollouts
    charts: [argo-rollouts]
    groups: [argoproj.io]
    kinds: [Rollout, AnalysisRun, AnalysisTemplate, ClusterAnalysisTemplate, Experiment]
    templated: true
  - name: argo-workflows
    charts: [argo-workflows]
    groups: [argoproj.io]
    kinds: [Workflow, WorkflowTemplate, ClusterWorkflowTemplate, CronWorkflow, WorkflowEventBinding, WorkflowTaskSet, WorkflowTaskResult, WorkflowArtifactGCTask]
  - name: argo-events
    charts: [argo-events]
    groups: [argoproj.io]
    kinds: [EventBus, EventSource, Sensor]
  - name: kargo
    charts: [kargo]
    groups: [kargo.akuity.io]
    webhook: true
  - name: tekton-operator
    charts: [tekton-operator]
    groups: [operator.tekton.dev]
  - name: tekton
    charts: [tekton-operator]
    groups: [tekton.dev, triggers.tekton.dev]
    runtime: true
    optional: true
  - name: actions-runner-controller
    charts: [gha-runner-scale-set-controller]
    groups: [actions.github.com]
  - name: actions-runner-controller (summerwind)
    charts: [actions-runner-controller]
    groups: [actions.summerwind.dev]
    webhook: true
  - name: fleet
    charts: [fleet-crd]
    groups: [fleet.cattle.io]

  # Certificates and secrets
  - name: cert-manager
    charts: [cert-manager]
    groups: [cert-manager.io, acme.cert-manager.io]
    webhook: true
  - name: cert-manager CRDs
    charts: [cert-manager-crds]
    groups: [cert-manager.io, acme.cert-manager.io]
  - name: trust-manager
    charts: [trust-manager]
    groups: [trust.cert-manager.io]
    webhook: true
  - name: approver-policy
    charts: [cert-manager-approver-policy]
    groups: [policy.cert-manager.io]
    webhook: true
  - name: aws-privateca-issuer
    charts: [aws-privateca-issuer]
    groups: [awspca.cert-manager.io]
  - name: step-issuer
    charts: [step-issuer]
    groups: [certmanager.step.sm]
  - name: external-secrets
    charts: [external-secrets]
    groups: [external-secrets.io]
    templated: true
    webhook: true
  - name: external-secrets generators
    charts: [external-secrets]
    groups: [generators.external-secrets.io]
    templated: true
  - name: sealed-secrets
    charts: [sealed-secrets]
    groups: [bitnami.com]
  - name: secrets-store-csi-driver
    charts: [secrets-store-csi-driver]
    groups: [secrets-store.csi.x-k8s.io]
  - name: secrets-store-csi-driver (bundled)
    charts: [csi-secrets-store-provider-azure, secrets-store-csi-driver-provider-aws]
    groups: [secrets-store.csi.x-k8s.io]
    optional: true
  - name: vault-secrets-operator (HashiCorp)
    charts: [vault-secrets-operator]
    groups: [secrets.hashicorp.com]
    optional: true
  - name: vault-secrets-operator (ricoberger)
    charts: [vault-secrets-operator]
    groups: [ricoberger.de]
    kinds: [VaultSecret]
    optional: true
  - name: bank-vaults
    charts: [vault-operator]
    groups: [vault.banzaicloud.com]
  - name: 1Password operator
    charts: [connect]
    groups: [onepassword.com]
    optional: true
  - name: sops-secrets-operator
    charts: [sops-secrets-operator]
    groups: [isindir.github.com]
  - name: doppler
    charts: [doppler-kubernetes-operator]
    groups: [secrets.doppler.com]
  - name: infisical
    charts: [secrets-operator]
    groups: [secrets.infisical.com]
    optional: true
  - name: akv2k8s
    charts: [akv2k8s]
    groups: [spv.no]
  - name: spire
    charts: [spire-crds]
    groups: [spire.spiffe.io]

  # Networking
  - name: cilium
    charts: [cilium]
    groups: [cilium.io]
    runtime: true
    images: [cilium/operator, cilium/operator-generic, cilium/operator-aws, cilium/operator-azure, cilium/operator-alibabacloud]
  - name: tetragon
    charts: [tetragon]
    groups: [cilium.io]
    kinds: [TracingPolicy, TracingPolicyNamespaced, PodInfo]
    runtime: true
    images: [cilium/tetragon-operator]
  - name: calico
    charts: [tigera-operator]
    groups: [operator.tigera.io, crd.projectcalico.org, projectcalico.org]
    runtime: true
    images: [tigera/operator]
  - name: kube-ovn
    charts: [kube-ovn]
    groups: [kubeovn.io]
  - name: antrea
    charts: [antrea]
    groups: [crd.antrea.io]
  - name: multus
    charts: [multus, multus-cni, rke2-multus]
    groups: [k8s.cni.cncf.io]
  - name: whereabouts
    charts: [whereabouts, whereabouts-chart]
    groups: [whereabouts.cni.cncf.io]
  - name: metallb
    charts: [metallb]
    groups: [metallb.io]
    webhook: true
  - name: frr-k8s
    charts: [frr-k8s]
    groups: [frrk8s.metallb.io]
  - name: frr-k8s (bundled)
    charts: [metallb]
    groups: [frrk8s.metallb.io]
    optional: true
  - name: external-dns
    charts: [external-dns]
    groups: [externaldns.k8s.io]
  - name: gateway-api
    charts: [gateway-api, gateway-api-crds]
    groups: [gateway.networking.k8s.io]
  - name: gateway-api (bundled)
    charts: [gateway-helm, gateway-crds-helm, traefik, traefik-crds]
    groups: [gateway.networking.k8s.io, gateway.networking.x-k8s.io]
    optional: true
  - name: envoy-gateway
    charts: [gateway-helm, gateway-crds-helm]
    groups: [gateway.envoyproxy.io]
  - name: traefik
    charts: [traefik, traefik-crds]
    groups: [traefik.io]
  - name: traefik (other groups)
    charts: [traefik, traefik-crds]
    groups: [traefik.containo.us, hub.traefik.io]
    optional: true
  - name: contour
    charts: [contour]
    groups: [projectcontour.io]
  - name: kong
    charts: [kong]
    groups: [configuration.konghq.com]
  - name: kgateway
    charts: [kgateway-crds]
    groups: [gateway.kgateway.dev]
  - name: nginx-ingress
    charts: [nginx-ingress]
    groups: [k8s.nginx.org]
    optional: true
  - name: nginx-gateway-fabric
    charts: [nginx-gateway-fabric]
    groups: [gateway.nginx.org]
  - name: apisix
    charts: [apisix-ingress-controller]
    groups: [apisix.apache.org]
  - name: istio
    charts: [base, istio-base]
    groups: [networking.istio.io, security.istio.io, telemetry.istio.io, extensions.istio.io]
  - name: sail-operator
    charts: [sail-operator]
    groups: [sailoperator.io, networking.istio.io, security.istio.io, telemetry.istio.io, extensions.istio.io]
  - name: kiali
    charts: [kiali-operator]
    groups: [kiali.io]
  - name: linkerd
    charts: [linkerd-crds]
    groups: [linkerd.io, policy.linkerd.io, workload.linkerd.io]
  - name: consul
    charts: [consul]
    groups: [consul.hashicorp.com]
  - name: kuma
    charts: [kuma]
    groups: [kuma.io]
  - name: tailscale
    charts: [tailscale-operator]
    groups: [tailscale.com]
  - name: aws-load-balancer-controller
    charts: [aws-load-balancer-controller]
    groups: [elbv2.k8s.aws]
    webhook: true

  # Storage and backup
  - name: rook-ceph
    charts: [rook-ceph]
    groups: [ceph.rook.io, objectbucket.io]
  - name: ceph-csi-operator
    charts: [ceph-csi-operator]
    groups: [csi.ceph.io]
  - name: ceph-csi-operator (bundled)
    charts: [rook-ceph]
    groups: [csi.ceph.io]
    optional: true
  - name: longhorn
    charts: [longhorn, longhorn-crd]
    groups: [longhorn.io]
  - name: openebs ZFS volumes
    charts: [zfs-localpv]
    groups: [zfs.openebs.io]
  - name: openebs LVM volumes
    charts: [lvm-localpv]
    groups: [local.openebs.io]
  - name: openebs engines
    charts: [openebs]
    groups: [openebs.io, zfs.openebs.io, local.openebs.io]
    optional: true
  - name: piraeus
    charts: [piraeus, piraeus-operator]
    groups: [piraeus.io]
    webhook: true
  - name: topolvm
    charts: [topolvm]
    groups: [topolvm.io]
  - name: trident
    charts: [trident-operator]
    groups: [trident.netapp.io]
    runtime: true
    images: [netapp/trident-operator]
  - name: snapshot-controller
    charts: [snapshot-controller, rke2-snapshot-controller-crd]
    groups: [snapshot.storage.k8s.io]
  - name: volume group snapshots
    charts: [snapshot-controller]
    groups: [groupsnapshot.storage.k8s.io]
    optional: true
  - name: volume snapshots (bundled)
    charts: [csi-driver-nfs, openebs, zfs-localpv, lvm-localpv]
    groups: [snapshot.storage.k8s.io]
    optional: true
  - name: volsync
    charts: [volsync, volsync-perfectra1n]
    groups: [volsync.backube]
  - name: snapscheduler
    charts: [snapscheduler]
    groups: [snapscheduler.backube]
  - name: velero
    charts: [velero]
    groups: [velero.io]
  - name: k8up
    charts: [k8up]
    groups: [k8up.io]
  - name: kopiur
    charts: [kopiur]
    groups: [kopiur.home-operations.com]
  - name: miroir
    charts: [miroir]
    groups: [miroir.home-operations.com]
  - name: minio-operator
    charts: [minio-operator]
    groups: [minio.min.io, sts.min.io]
  - name: minio-operator (upstream name)
    charts: [operator]
    groups: [minio.min.io, sts.min.io]
    optional: true

  # Databases and messaging
  - name: cloudnative-pg
    charts: [cloudnative-pg]
    groups: [postgresql.cnpg.io]
    webhook: true
  - name: barman-cloud plugin
    charts: [plugin-barman-cloud]
    groups: [barmancloud.cnpg.io]
  - name: postgres-operator (Zalando)
    charts: [postgres-operator]
    groups: [acid.zalan.do]
    optional: true
  - name: postgres-operator (Crunchy)
    charts: [pgo]
    groups: [postgres-operator.crunchydata.com]
  - name: percona postgresql
    charts: [pg-operator]
    groups: [pgv2.percona.com]
  - name: percona mongodb
    charts: [psmdb-operator]
    groups: [psmdb.percona.com]
  - name: percona xtradb
    charts: [pxc-operator]
    groups: [pxc.percona.com]
  - name: mariadb-operator
    charts: [mariadb-operator]
    groups: [k8s.mariadb.com]
    webhook: true
  - name: mariadb-operator CRDs
    charts: [mariadb-operator-crds]
    groups: [k8s.mariadb.com]
  - name: mysql-operator (Oracle)
    charts: [mysql-operator]
    groups: [mysql.oracle.com]
    optional: true
  - name: moco
    charts: [moco]
    groups: [moco.cybozu.com]
    webhook: true
  - name: mongodb
    charts: [community-operator, community-operator-crds, mongodb-kubernetes]
    groups: [mongodbcommunity.mongodb.com]
  - name: dragonfly
    charts: [dragonfly-operator]
    groups: [dragonflydb.io]
  - name: redis-operator (Opstree)
    charts: [redis-operator]
    groups: [redis.redis.opstreelabs.in]
    optional: true
  - name: redis-operator (Spotahome)
    charts: [redis-operator]
    groups: [databases.spotahome.com]
    optional: true
  - name: clickhouse
    charts: [altinity-clickhouse-operator]
    groups: [clickhouse.altinity.com, clickhouse-keeper.altinity.com]
  - name: foundationdb
    charts: [fdb-operator]
    groups: [apps.foundationdb.org]
  - name: scylla
    charts: [scylla-operator]
    groups: [scylla.scylladb.com]
    webhook: true
  - name: k8ssandra
    charts: [k8ssandra-operator]
    groups: [k8ssandra.io, cassandra.datastax.com]
  - name: elastic
    charts: [eck-operator, eck-operator-crds]
    groups: ["*.k8s.elastic.co"]
  - name: opensearch
    charts: [opensearch-operator]
    groups: [opensearch.opster.io]
  - name: strimzi
    charts: [strimzi-kafka-operator]
    groups: [kafka.strimzi.io, core.strimzi.io]
  - name: strimzi access
    charts: [strimzi-access-operator]
    groups: [access.strimzi.io]
  - name: rabbitmq
    charts: [rabbitmq-cluster-operator]
    groups: [rabbitmq.com]
  - name: nats jetstream
    charts: [nack]
    groups: [jetstream.nats.io]
  - name: emqx
    charts: [emqx-operator]
    groups: [apps.emqx.io]
  - name: spark
    charts: [spark-operator]
    groups: [sparkoperator.k8s.io]
  - name: flink
    charts: [flink-kubernetes-operator]
    groups: [flink.apache.org]
  - name: kuberay
    charts: [kuberay-operator]
    groups: [ray.io]

  # Observability
  - name: prometheus-operator
    charts: [kube-prometheus-stack, prometheus-operator-crds, prometheus-operator, kube-prometheus, rancher-monitoring-crd]
    groups: [monitoring.coreos.com]
  - name: victoria-metrics
    charts: [victoria-metrics-operator, victoria-metrics-k8s-stack]
    groups: [operator.victoriametrics.com]
    webhook: true
  - name: victoria-metrics CRDs
    charts: [victoria-metrics-operator-crds]
    groups: [operator.victoriametrics.com]
  - name: grafana-operator
    charts: [grafana-operator]
    groups: [grafana.integreatly.org]
  - name: alloy
    charts: [alloy]
    groups: [monitoring.grafana.com]
    kinds: [PodLogs]
    optional: true
  - name: alloy-operator
    charts: [alloy-operator, alloy-crd]
    groups: [collectors.grafana.com]
  - name: grafana-agent-operator
    charts: [grafana-agent-operator]
    groups: [monitoring.grafana.com]
  - name: k6
    charts: [k6-operator]
    groups: [k6.io]
  - name: opentelemetry
    charts: [opentelemetry-operator, opentelemetry-kube-stack]
    groups: [opentelemetry.io]
    webhook: true
  - name: jaeger
    charts: [jaeger-operator]
    groups: [jaegertracing.io]
    webhook: true
  - name: fluent-operator
    charts: [fluent-operator]
    groups: [fluentbit.fluent.io, fluentd.fluent.io]
  - name: logging-operator
    charts: [logging-operator]
    groups: [logging.banzaicloud.io, logging-extensions.banzaicloud.io]
  - name: datadog
    charts: [datadog-operator, datadog-crds]
    groups: [datadoghq.com]
  - name: dynatrace
    charts: [dynatrace-operator]
    groups: [dynatrace.com]
    webhook: true
  - name: silence-operator
    charts: [silence-operator]
    groups: [observability.giantswarm.io, monitoring.giantswarm.io]
    kinds: [Silence]
  - name: sloth
    charts: [sloth]
    groups: [sloth.slok.dev]
  - name: pyrra
    charts: [pyrra]
    groups: [pyrra.dev]

  # Policy and security
  - name: kyverno
    charts: [kyverno]
    groups: [kyverno.io]
    webhook: true
  - name: kyverno CRDs
    charts: [kyverno-crds]
    groups: [kyverno.io]
  - name: kyverno (other groups)
    charts: [kyverno, kyverno-crds]
    groups: [policies.kyverno.io, reports.kyverno.io, wgpolicyk8s.io]
    optional: true
  - name: gatekeeper
    charts: [gatekeeper]
    groups: [templates.gatekeeper.sh, config.gatekeeper.sh, mutations.gatekeeper.sh, expansion.gatekeeper.sh, externaldata.gatekeeper.sh, syncset.gatekeeper.sh, status.gatekeeper.sh]
  - name: gatekeeper constraints
    charts: [gatekeeper]
    groups: [constraints.gatekeeper.sh]
    runtime: true
    images: [openpolicyagent/gatekeeper]
  - name: kubewarden
    charts: [kubewarden-crds]
    groups: [policies.kubewarden.io]
  - name: sigstore policy-controller
    charts: [policy-controller]
    groups: [policy.sigstore.dev]
    webhook: true
  - name: trivy-operator
    charts: [trivy-operator]
    groups: [aquasecurity.github.io]
  - name: capsule
    charts: [capsule]
    groups: [capsule.clastix.io]
    webhook: true
  - name: rbac-manager
    charts: [rbac-manager]
    groups: [rbacmanager.reactiveops.io]
  - name: keycloak-operator
    charts: [keycloak-operator]
    groups: [k8s.keycloak.org]
    optional: true
  - name: keycloak-operator (EPAM)
    charts: [keycloak-operator]
    groups: [v1.edp.epam.com]
    optional: true
  - name: chaos-mesh
    charts: [chaos-mesh]
    groups: [chaos-mesh.org]
    webhook: true

  # Scaling and scheduling
  - name: keda
    charts: [keda]
    groups: [keda.sh, eventing.keda.sh]
  - name: keda-http
    charts: [keda-add-ons-http]
    groups: [http.keda.sh]
  - name: vertical-pod-autoscaler
    charts: [vertical-pod-autoscaler, vpa]
    groups: [autoscaling.k8s.io]
  - name: vertical-pod-autoscaler (bundled)
    charts: [goldilocks]
    groups: [autoscaling.k8s.io]
    optional: true
  - name: karpenter
    charts: [karpenter, karpenter-crd]
    groups: [karpenter.sh]
  - name: karpenter cloud providers
    charts: [karpenter, karpenter-crd]
    groups: [karpenter.k8s.aws, karpenter.azure.com]
    optional: true
  - name: kueue
    charts: [kueue]
    groups: [kueue.x-k8s.io]
    webhook: true
  - name: volcano
    charts: [volcano]
    groups: [batch.volcano.sh, scheduling.volcano.sh, bus.volcano.sh]
  - name: openkruise
    charts: [kruise]
    groups: [apps.kruise.io, policy.kruise.io]
    webhook: true
  - name: knative-operator
    charts: [knative-operator]
    groups: [operator.knative.dev]
  - name: knative
    charts: [knative-operator]
    groups: [serving.knative.dev, eventing.knative.dev, messaging.knative.dev, sources.knative.dev, flows.knative.dev]
    runtime: true
    optional: true
  - name: kserve
    charts: [kserve-crd]
    groups: [serving.kserve.io]
  - name: dapr
    charts: [dapr]
    groups: [dapr.io]

  # Nodes and devices
  - name: node-feature-discovery
    charts: [node-feature-discovery]
    groups: [nfd.k8s-sigs.io]
  - name: node-feature-discovery (bundled)
    charts: [gpu-operator, nvidia-device-plugin]
    groups: [nfd.k8s-sigs.io]
    optional: true
  - name: nvidia gpu-operator
    charts: [gpu-operator]
    groups: [nvidia.com]
  - name: intel device plugins
    charts: [intel-device-plugins-operator]
    groups: [deviceplugin.intel.com, fpga.intel.com]
    webhook: true
  - name: system-upgrade-controller
    charts: [system-upgrade-controller]
    groups: [upgrade.cattle.io]
    runtime: true
    images: [rancher/system-upgrade-controller]
  - name: tuppr
    charts: [tuppr]
    groups: [tuppr.home-operations.com]
  - name: kubevirt
    charts: []
    groups: [kubevirt.io, instancetype.kubevirt.io, snapshot.kubevirt.io, pool.kubevirt.io, clone.kubevirt.io, export.kubevirt.io, migrations.kubevirt.io]
    runtime: true
    images: [kubevirt/virt-operator]

  # Infrastructure
  - name: crossplane
    charts: [crossplane, universal-crossplane]
    groups: [pkg.crossplane.io, apiextensions.crossplane.io]
    runtime: true
    images: [crossplane/crossplane, upbound/crossplane]
  - name: crossplane packages
    charts: [crossplane, universal-crossplane]
    groups: ["*.crossplane.io", "*.upbound.io"]
    runtime: true
    images: [crossplane/crossplane, upbound/crossplane]
    optional: true
  - name: cluster-api-operator
    charts: [cluster-api-operator]
    groups: [operator.cluster.x-k8s.io]
    webhook: true
  - name: cluster-api
    charts: [cluster-api-operator]
    groups: [cluster.x-k8s.io, "*.cluster.x-k8s.io"]
    runtime: true
    images: [capi-operator/cluster-api-operator]
    optional: true
  - name: kamaji
    charts: [kamaji]
    groups: [kamaji.clastix.io]
    webhook: true
  - name: kamaji CRDs
    charts: [kamaji-crds]
    groups: [kamaji.clastix.io]
  - name: azure-service-operator
    charts: [azure-service-operator]
    groups: ["*.azure.com"]
    runtime: true
    optional: true
  - name: kro
    charts: [kro]
    groups: [kro.run]

# Groups that a distribution or managed cloud brings, or offers as a built-in add-on.
platforms:
  k3s:
    - helm.cattle.io
    - k3s.cattle.io
    - traefik.io
    - traefik.containo.us
    - hub.traefik.io
    - gateway.networking.k8s.io
  rke2:
    - helm.cattle.io
    - k3s.cattle.io
    - crd.projectcalico.org
    - snapshot.storage.k8s.io
    - groupsnapshot.storage.k8s.io
  talos:
    - talos.dev
  openshift:
    - "*.openshift.io"
    - monitoring.coreos.com
    - operators.coreos.com
    - k8s.cni.cncf.io
    - whereabouts.cni.cncf.io
    - k8s.ovn.org
    - metal3.io
    - snapshot.storage.k8s.io
    - gateway.networking.k8s.io
  eks:
    - vpcresources.k8s.aws
    - crd.k8s.amazonaws.com
    - networking.k8s.aws
    - eks.amazonaws.com
    - karpenter.sh
    - snapshot.storage.k8s.io
    - cloudwatch.aws.amazon.com
  gke:
    - cloud.google.com
    - "*.gke.io"
    - monitoring.googleapis.com
    - "*.cnrm.cloud.google.com"
    - snapshot.storage.k8s.io
    - autoscaling.k8s.io
    - gateway.networking.k8s.io
    - secrets-store.csi.x-k8s.io
  aks:
    - azmonitoring.coreos.com
    - approuting.kubernetes.azure.com
    - acn.azure.com
    - azconfig.io
    - karpenter.azure.com
    - karpenter.sh
    - kaito.sh
    - keda.sh
    - autoscaling.k8s.io
    - snapshot.storage.k8s.io
    - secrets-store.csi.x-k8s.io
    - cilium.io
    - networking.istio.io
    - security.istio.io
    - telemetry.istio.io
    - "*.gatekeeper.sh"
    - gateway.networking.k8s.io
