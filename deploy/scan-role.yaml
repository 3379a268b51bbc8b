# All that a scan of Kubernetes 1.22 or later asks for: no Secrets, no watches, no writes. See docs/scanning.md.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: sigwatch-scan
rules:
  # What runs and what it mounts.
  - apiGroups: [""]
    resources: [nodes, pods, persistentvolumes, services]
    verbs: [list]
  - apiGroups: [apps]
    resources: [deployments, statefulsets, daemonsets]
    verbs: [list]
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: [list]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [list]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [list]
  # Flags, gates and config versions.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames:
      [
        kubeadm-config,
        kubelet-config,
        kubelet-config-1.22,
        kubelet-config-1.23,
        kube-proxy,
        kube-proxy-config,
      ]
    verbs: [get]
  # Metrics that alerts depend on.
  - apiGroups: [monitoring.coreos.com]
    resources: [prometheusrules]
    verbs: [list]
  # Add-ons' charts, node images and snapshots. A scan is complete without these.
  - apiGroups: [helm.toolkit.fluxcd.io]
    resources: [helmreleases]
    verbs: [list]
  - apiGroups: [argoproj.io]
    resources: [applications]
    verbs: [list]
  - apiGroups: [karpenter.k8s.aws]
    resources: [ec2nodeclasses]
    verbs: [list]
  - apiGroups: [snapshot.storage.k8s.io]
    resources: [volumesnapshots, volumesnapshotclasses]
    verbs: [list]
  # Pod Security levels, exec rules and address ranges. A scan is complete without these too.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [list]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles, clusterroles]
    verbs: [list]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [list]
  # Kinds that have had a beta version on by default.
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets, podsecuritypolicies]
    verbs: [list]
  - apiGroups: [flowcontrol.apiserver.k8s.io]
    resources: [flowschemas, prioritylevelconfigurations]
    verbs: [list]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list]
  - apiGroups: [node.k8s.io]
    resources: [runtimeclasses]
    verbs: [list]
  - apiGroups: [storage.k8s.io]
    resources: [csistoragecapacities]
    verbs: [list]
  # Old APIs that some client only reads.
  - nonResourceURLs: [/metrics]
    verbs: [get]
