# Chart repositories that are run by others. A chart here that has the name of one of theirs, at
# another version, is a namesake and not the source of that chart.
publicRepositories:
  - argoproj.github.io
  - bjw-s.github.io
  - bjw-s-labs.github.io
  - charts.bitnami.com
  - charts.external-secrets.io
  - charts.helm.sh
  - charts.jetstack.io
  - charts.longhorn.io
  - charts.rook.io
  - docker.io/bitnamicharts
  - ghcr.io/home-operations
  - ghcr.io/prometheus-community
  - grafana.github.io
  - helm.cilium.io
  - helm.elastic.co
  - helm.releases.hashicorp.com
  - kubernetes.github.io
  - kubernetes-sigs.github.io
  - open-telemetry.github.io
  - prometheus-community.github.io
  - quay.io/jetstack
  - registry.k8s.io
  - traefik.github.io

# Files in or beside a chart that repeat its version: the name without .yaml or .yml, and the key.
companions:
  - {name: blueprint, path: spec.version}
  - {name: artifacthub-pkg, path: version}
