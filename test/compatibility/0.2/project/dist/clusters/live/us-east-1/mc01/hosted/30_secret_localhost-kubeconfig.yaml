apiVersion: v1
kind: Secret
metadata:
  name: localhost-kubeconfig
  namespace: hosted
  labels:
    app.kubernetes.io/instance: hosted
    app.kubernetes.io/name: kas-bootstrap
    hypershift.openshift.io/kubeconfig: local
stringData:
  kubeconfig: '{"apiVersion":"v1","clusters":[{"cluster":{"certificate-authority":"/var/secrets/server-ca/ca.crt","server":"https://localhost:6443"},"name":"localhost"}],"contexts":[{"context":{"cluster":"localhost","user":"client"},"name":"localhost"}],"current-context":"localhost","kind":"Config","users":[{"name":"client","user":{"client-certificate":"/var/secrets/admin-client/tls.crt","client-key":"/var/secrets/admin-client/tls.key"}}]}'
