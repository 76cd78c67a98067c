apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: feature-gates
spec:
  policyName: feature-gates
  validationActions:
    - Deny
