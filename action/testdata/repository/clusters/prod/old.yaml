apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: old
  namespace: flux-system
spec:
  interval: 10m
  dependsOn:
    - name: absent-old
  chart:
    spec:
      chart: ./chart
      sourceRef:
        kind: GitRepository
        name: flux-system
        namespace: flux-system
