# What the demo's cluster uses, cut down to the fields that matter there.
apiVersion: apps/v1
kind: Deployment
metadata: { name: photo-store, namespace: shop }
spec:
  template:
    spec:
      volumes:
        - { name: photos, cephfs: { monitors: [ceph.example] } }
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingAdmissionPolicy
metadata: { name: require-owner }
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: { name: etcd-size, namespace: monitoring }
spec:
  groups:
    - name: etcd
      rules:
        - { alert: TooManyObjects, expr: apiserver_storage_objects > 50000 }
