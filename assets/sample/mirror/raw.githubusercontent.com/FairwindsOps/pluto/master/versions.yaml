deprecated-versions:
  - { component: k8s, version: flowcontrol.apiserver.k8s.io/v1beta3, kind: FlowSchema, deprecated-in: v1.29.0, removed-in: v1.32.0, replacement-api: flowcontrol.apiserver.k8s.io/v1 }
  - { component: k8s, version: autoscaling/v2beta2, kind: HorizontalPodAutoscaler, deprecated-in: v1.23.0, removed-in: v1.26.0, replacement-api: autoscaling/v2 }
  - { component: k8s, version: batch/v1beta1, kind: CronJob, deprecated-in: v1.21.0, removed-in: v1.25.0, replacement-api: batch/v1 }
  - { component: k8s, version: policy/v1beta1, kind: PodDisruptionBudget, deprecated-in: v1.21.0, removed-in: v1.25.0, replacement-api: policy/v1 }
  - { component: k8s, version: policy/v1beta1, kind: PodSecurityPolicy, deprecated-in: v1.21.0, removed-in: v1.25.0 }
  - { component: k8s, version: extensions/v1beta1, kind: Ingress, deprecated-in: v1.14.0, removed-in: v1.22.0, replacement-api: networking.k8s.io/v1 }
  - { component: k8s, version: networking.k8s.io/v1beta1, kind: Ingress, deprecated-in: v1.19.0, removed-in: v1.22.0, replacement-api: networking.k8s.io/v1 }
  - { component: k8s, version: apiextensions.k8s.io/v1beta1, kind: CustomResourceDefinition, deprecated-in: v1.16.0, removed-in: v1.22.0, replacement-api: apiextensions.k8s.io/v1 }
target-versions:
  k8s: v1.33.0
