{{- $cluster := dict "server" (printf "https://localhost:%s" (toJson $.Values.apiServer.port)) "certificate-authority" (printf "/var/secrets/server-ca/%s" $.Values.pki.keys.ca) }}
{{- $user := dict "client-certificate" (printf "/var/secrets/bootstrap-client/%s" $.Values.pki.keys.cert) "client-key" (printf "/var/secrets/bootstrap-client/%s" $.Values.pki.keys.key) }}
{{- $kubeconfig := dict "apiVersion" "v1" "kind" "Config" "current-context" "localhost" "clusters" (list (dict "name" "localhost" "cluster" $cluster)) "users" (list (dict "name" "client" "user" $user)) "contexts" (fromJsonArray `[{"context":{"cluster":"localhost","user":"client"},"name":"localhost"}]`) }}
apiVersion: v1
kind: Secret
metadata:
  name: kas-bootstrap-container-kubeconfig
  namespace: {{ toJson $.Release.Namespace }}
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: kas-bootstrap
    hypershift.openshift.io/kubeconfig: local
stringData:
  kubeconfig: {{ toJson (toJson $kubeconfig) }}
