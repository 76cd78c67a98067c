app:
  name: mesh-by-helm
  namespace: mesh-by-helm
  application: mesh-by-helm
  chart:
    chart: mesh
    repoURL: "127.0.0.1:15000/charts"
    targetRevision: "2.0.0"
  helm:
    apiVersions:
      - example.com/v1
      - admissionregistration.k8s.io/v1
      - admissionregistration.k8s.io/v1/MutatingWebhookConfiguration
      - admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy
      - admissionregistration.k8s.io/v1/ValidatingAdmissionPolicyBinding
      - admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
      - apiextensions.k8s.io/v1
      - apiextensions.k8s.io/v1/CustomResourceDefinition
      - apiregistration.k8s.io/v1
      - apiregistration.k8s.io/v1/APIService
      - apps/v1
      - apps/v1/ControllerRevision
      - apps/v1/DaemonSet
      - apps/v1/Deployment
      - apps/v1/ReplicaSet
      - apps/v1/StatefulSet
      - authentication.k8s.io/v1
      - authentication.k8s.io/v1/SelfSubjectReview
      - authentication.k8s.io/v1/TokenReview
      - authorization.k8s.io/v1
      - authorization.k8s.io/v1/LocalSubjectAccessReview
      - authorization.k8s.io/v1/SelfSubjectAccessReview
      - authorization.k8s.io/v1/SelfSubjectRulesReview
      - authorization.k8s.io/v1/SubjectAccessReview
      - autoscaling/v1
      - autoscaling/v1/HorizontalPodAutoscaler
      - autoscaling/v2
      - autoscaling/v2/HorizontalPodAutoscaler
      - batch/v1
      - batch/v1/CronJob
      - batch/v1/Job
      - certificates.k8s.io/v1
      - certificates.k8s.io/v1/CertificateSigningRequest
      - coordination.k8s.io/v1
      - coordination.k8s.io/v1/Lease
      - discovery.k8s.io/v1
      - discovery.k8s.io/v1/EndpointSlice
      - events.k8s.io/v1
      - events.k8s.io/v1/Event
      - flowcontrol.apiserver.k8s.io/v1
      - flowcontrol.apiserver.k8s.io/v1/FlowSchema
      - flowcontrol.apiserver.k8s.io/v1/PriorityLevelConfiguration
      - networking.k8s.io/v1
      - networking.k8s.io/v1/IPAddress
      - networking.k8s.io/v1/Ingress
      - networking.k8s.io/v1/IngressClass
      - networking.k8s.io/v1/NetworkPolicy
      - networking.k8s.io/v1/ServiceCIDR
      - node.k8s.io/v1
      - node.k8s.io/v1/RuntimeClass
      - policy/v1
      - policy/v1/PodDisruptionBudget
      - rbac.authorization.k8s.io/v1
      - rbac.authorization.k8s.io/v1/ClusterRole
      - rbac.authorization.k8s.io/v1/ClusterRoleBinding
      - rbac.authorization.k8s.io/v1/Role
      - rbac.authorization.k8s.io/v1/RoleBinding
      - scheduling.k8s.io/v1
      - scheduling.k8s.io/v1/PriorityClass
      - storage.k8s.io/v1
      - storage.k8s.io/v1/CSIDriver
      - storage.k8s.io/v1/CSINode
      - storage.k8s.io/v1/CSIStorageCapacity
      - storage.k8s.io/v1/StorageClass
      - storage.k8s.io/v1/VolumeAttachment
      - v1
      - v1/Binding
      - v1/ComponentStatus
      - v1/ConfigMap
      - v1/Endpoints
      - v1/Event
      - v1/LimitRange
      - v1/Namespace
      - v1/Node
      - v1/PersistentVolume
      - v1/PersistentVolumeClaim
      - v1/Pod
      - v1/PodTemplate
      - v1/ReplicationController
      - v1/ResourceQuota
      - v1/Secret
      - v1/Service
      - v1/ServiceAccount
    kubeVersion: "1.33.5"
    releaseName: mesh-by-helm
  ignoreDifferences:
    - kind: Deployment
      group: apps
      jsonPointers:
        - /spec/paused
  project: platform
  syncPolicy:
    automated:
      allowEmpty: false
      prune: true
      selfHeal: false
    managedNamespaceMetadata:
      annotations:
        owner: platform
      labels:
        team: platform
    retry:
      backoff:
        duration: 10s
        factor: 3
        maxDuration: 2m
      limit: 5
      refresh: false
    syncOptions:
      - ServerSideApply=true
      - CreateNamespace=true
      - Prune=confirm
  values: values/live/eu-west-1/edge-1/mesh-by-helm.yaml
