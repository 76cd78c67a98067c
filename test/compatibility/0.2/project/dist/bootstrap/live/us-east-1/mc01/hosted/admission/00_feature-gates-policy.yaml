apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: feature-gates
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - config.openshift.io
        apiVersions:
          - v1
        operations:
          - UPDATE
          - DELETE
        resources:
          - featuregates
  validations:
    - expression: 'request.userInfo.username in ["system:hosted-cluster-config","system:kas-bootstrap-container"] || (object != null && object.spec == oldObject.spec)'
      message: "The FeatureGate is set by the control plane's configuration, and cannot be changed here."
