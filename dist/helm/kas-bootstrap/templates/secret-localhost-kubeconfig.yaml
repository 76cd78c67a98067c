apiVersion: v1
kind: Secret
metadata:
  name: localhost-kubeconfig
  namespace: {{ $.Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: kas-bootstrap
    hypershift.openshift.io/kubeconfig: local
stringData:
  {{- $user := dict "client-certificate" (printf "/var/secrets/admin-client/%s" $.Values.pki.keys.cert) "client-key"
      (printf "/var/secrets/admin-client/%s" $.Values.pki.keys.key) }}
  {{- $cluster := dict "server" (printf "https://localhost:%s" (toJson $.Values.apiServer.port)) "certificate-authority"
      (printf "/var/secrets/server-ca/%s" $.Values.pki.keys.ca) }}
  {{- $kubeconfig := dict "apiVersion" "v1" "kind" "Config" "current-context" "localhost" "clusters"
      (list (dict "name" "localhost" "cluster" $cluster)) "users" (list (dict "name" "client" "user" $user)) "contexts"
      (list (dict "context" (dict "cluster" "localhost" "user" "client") "name" "localhost")) }}
  kubeconfig: {{ toJson $kubeconfig | toJson }}
