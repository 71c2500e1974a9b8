# API versions that are no longer served: the first release without each, and what to use instead.
removedAPIs:
  - {product: Kubernetes, removed: "1.16", apiVersion: extensions/v1beta1, kinds: [DaemonSet, Deployment, ReplicaSet], use: "apps/v1"}
  - {product: Kubernetes, removed: "1.16", apiVersion: extensions/v1beta1, kinds: [NetworkPolicy], use: "networking.k8s.io/v1"}
  - {product: Kubernetes, removed: "1.16", apiVersion: extensions/v1beta1, kinds: [PodSecurityPolicy], use: ""}
  - {product: Kubernetes, removed: "1.16", apiVersion: apps/v1beta1, kinds: [Deployment, StatefulSet], use: "apps/v1"}
  - {product: Kubernetes, removed: "1.16", apiVersion: apps/v1beta2, kinds: [DaemonSet, Deployment, ReplicaSet, StatefulSet], use: "apps/v1"}
  - {product: Kubernetes, removed: "1.22", apiVersion: extensions/v1beta1, kinds: [Ingress], use: "networking.k8s.io/v1"}
  - {product: Kubernetes, removed: "1.22", apiVersion: networking.k8s.io/v1beta1, kinds: [Ingress, IngressClass], use: "networking.k8s.io/v1"}
  - {product: Kubernetes, removed: "1.22", apiVersion: admissionregistration.k8s.io/v1beta1, kinds: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration], use: "admissionregistration.k8s.io/v1"}
  - {product: Kubernetes, removed: "1.22", apiVersion: apiextensions.k8s.io/v1beta1, kinds: [CustomResourceDefinition], use: "apiextensions.k8s.io/v1"}
  - {product: Kubernetes, removed: "1.22", apiVersion: apiregistration.k8s.io/v1beta1, kinds: [APIService], use: "apiregistration.k8s.io/v1"}
  - {product: Kubernetes, removed: "1.22", apiVersion: certificates.k8s.io/v1beta1, kinds: [CertificateSigningRequest], use: "certificates.k8s.io/v1"}
  - {product: Kubernetes, removed: "1.22", apiVersion: coordination.k8s.io/v1beta1, kinds: [Lease], use: "coordination.k8s.io/v1"}
  - {product: Kubernetes, removed: "1.22", apiVersion: rbac.authorization.k8s.io/v1beta1, kinds: [ClusterRole, ClusterRoleBinding, Role, RoleBinding], use: "rbac.authorization.k8s.io/v1"}
  - {product: Kubernetes, removed: "1.22", apiVersion: scheduling.k8s.io/v1beta1, kinds: [PriorityClass], use: "scheduling.k8s.io/v1"}
  - {product: Kubernetes, removed: "1.22", apiVersion: storage.k8s.io/v1beta1, kinds: [CSIDriver, CSINode, StorageClass, VolumeAttachment], use: "storage.k8s.io/v1"}
  - {product: Kubernetes, removed: "1.25", apiVersion: batch/v1beta1, kinds: [CronJob], use: "batch/v1"}
  - {product: Kubernetes, removed: "1.25", apiVersion: discovery.k8s.io/v1beta1, kinds: [EndpointSlice], use: "discovery.k8s.io/v1"}
  - {product: Kubernetes, removed: "1.25", apiVersion: node.k8s.io/v1beta1, kinds: [RuntimeClass], use: "node.k8s.io/v1"}
  - {product: Kubernetes, removed: "1.25", apiVersion: policy/v1beta1, kinds: [PodDisruptionBudget], use: "policy/v1"}
  - {product: Kubernetes, removed: "1.25", apiVersion: policy/v1beta1, kinds: [PodSecurityPolicy], use: ""}
  - {product: Kubernetes, removed: "1.25", apiVersion: autoscaling/v2beta1, kinds: [HorizontalPodAutoscaler], use: "autoscaling/v2"}
  - {product: Kubernetes, removed: "1.26", apiVersion: flowcontrol.apiserver.k8s.io/v1beta1, kinds: [FlowSchema, PriorityLevelConfiguration], use: "flowcontrol.apiserver.k8s.io/v1"}
  - {product: Kubernetes, removed: "1.26", apiVersion: autoscaling/v2beta2, kinds: [HorizontalPodAutoscaler], use: "autoscaling/v2"}
  - {product: Kubernetes, removed: "1.27", apiVersion: storage.k8s.io/v1beta1, kinds: [CSIStorageCapacity], use: "storage.k8s.io/v1"}
  - {product: Kubernetes, removed: "1.29", apiVersion: flowcontrol.apiserver.k8s.io/v1beta2, kinds: [FlowSchema, PriorityLevelConfiguration], use: "flowcontrol.apiserver.k8s.io/v1"}
  - {product: Kubernetes, removed: "1.32", apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kinds: [FlowSchema, PriorityLevelConfiguration], use: "flowcontrol.apiserver.k8s.io/v1"}
  - {product: Flux, removed: "2.7", apiVersion: helm.toolkit.fluxcd.io/v2beta1, kinds: [HelmRelease], use: "helm.toolkit.fluxcd.io/v2"}
  - {product: Flux, removed: "2.7", apiVersion: kustomize.toolkit.fluxcd.io/v1beta1, kinds: [Kustomization], use: "kustomize.toolkit.fluxcd.io/v1"}
  - {product: Flux, removed: "2.7", apiVersion: source.toolkit.fluxcd.io/v1beta1, kinds: [GitRepository, HelmRepository, HelmChart, Bucket], use: "source.toolkit.fluxcd.io/v1"}
  - {product: Flux, removed: "2.7", apiVersion: image.toolkit.fluxcd.io/v1beta1, kinds: [ImageRepository, ImagePolicy, ImageUpdateAutomation], use: "image.toolkit.fluxcd.io/v1"}
  - {product: Flux, removed: "2.7", apiVersion: notification.toolkit.fluxcd.io/v1beta1, kinds: [Receiver], use: "notification.toolkit.fluxcd.io/v1"}
  - {product: Flux, removed: "2.7", apiVersion: notification.toolkit.fluxcd.io/v1beta1, kinds: [Alert, Provider], use: "notification.toolkit.fluxcd.io/v1beta3"}
  - {product: Flux, removed: "2.8", apiVersion: helm.toolkit.fluxcd.io/v2beta2, kinds: [HelmRelease], use: "helm.toolkit.fluxcd.io/v2"}
  - {product: Flux, removed: "2.8", apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kinds: [Kustomization], use: "kustomize.toolkit.fluxcd.io/v1"}
  - {product: Flux, removed: "2.8", apiVersion: source.toolkit.fluxcd.io/v1beta2, kinds: [GitRepository, HelmRepository, HelmChart, Bucket, OCIRepository], use: "source.toolkit.fluxcd.io/v1"}
  - {product: Flux, removed: "2.9", apiVersion: image.toolkit.fluxcd.io/v1beta2, kinds: [ImageRepository, ImagePolicy, ImageUpdateAutomation], use: "image.toolkit.fluxcd.io/v1"}
  - {product: Flux, removed: "2.9", apiVersion: notification.toolkit.fluxcd.io/v1beta2, kinds: [Receiver], use: "notification.toolkit.fluxcd.io/v1"}
  - {product: Flux, removed: "2.9", apiVersion: notification.toolkit.fluxcd.io/v1beta2, kinds: [Alert, Provider], use: "notification.toolkit.fluxcd.io/v1beta3"}

# Fields that the API server refuses to change, by kind.
immutableFields:
  Deployment: [[spec, selector]]
  DaemonSet: [[spec, selector]]
  ReplicaSet: [[spec, selector]]
  StatefulSet: [[spec, selector], [spec, serviceName], [spec, podManagementPolicy], [spec, volumeClaimTemplates]]
  Job: [[spec, template], [spec, completionMode]]
  Service: [[spec, clusterIP]]
  Secret: [[type]]
  PersistentVolumeClaim: [[spec, storageClassName], [spec, accessModes], [spec, volumeMode], [spec, selector]]
  RoleBinding: [[roleRef, kind], [roleRef, name]]
  ClusterRoleBinding: [[roleRef, kind], [roleRef, name]]
  StorageClass: [[provisioner], [parameters], [reclaimPolicy], [volumeBindingMode]]
  IngressClass: [[spec, controller]]
  PriorityClass: [[value]]
  CustomResourceDefinition: [[spec, scope]]
