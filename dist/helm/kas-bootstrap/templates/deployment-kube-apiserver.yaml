{{- include "fleetc.v1.dropNulls" (list $.Values) }}
{{- $extraManifests2 := default (dict) ($.Values.bootstrap).extraManifests }}
{{- $extraManifests3 := include "fleetc.v1.keyOrder" (list (keys $extraManifests2 | sortAlpha)) | fromJsonArray }}
{{- $extraManifests := dict }}
{{- range $key2 := $extraManifests3 }}
  {{- $apiVersionTest := hasPrefix "config.openshift.io/" (index $extraManifests2 $key2).apiVersion }}
  {{- if $apiVersionTest }}
    {{- $_ := set $extraManifests $key2 (index $extraManifests2 $key2) }}
  {{- end }}
{{- end }}
{{- $extraManifests4 := dict }}
{{- range $key4 := $extraManifests3 }}
  {{- $apiVersionTest2 := hasPrefix "config.openshift.io/" (index $extraManifests2 $key4).apiVersion }}
  {{- if not $apiVersionTest2 }}
    {{- $_ := set $extraManifests4 $key4 (index $extraManifests2 $key4) }}
  {{- end }}
{{- end }}
{{- $yaml := fromJson `{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRoleBinding","metadata":{"name":"hcco-cluster-admin"},"roleRef":{"apiGroup":"rbac.authorization.k8s.io","kind":"ClusterRole","name":"cluster-admin"},"subjects":[{"apiGroup":"rbac.authorization.k8s.io","kind":"User","name":"system:hosted-cluster-config"}]}` }}
{{- $yaml2 := fromJson `{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRoleBinding","metadata":{"name":"kas-bootstrap-container-cluster-admin"},"roleRef":{"apiGroup":"rbac.authorization.k8s.io","kind":"ClusterRole","name":"cluster-admin"},"subjects":[{"apiGroup":"rbac.authorization.k8s.io","kind":"User","name":"system:kas-bootstrap-container"}]}` }}
{{- $hasKubeletClient := any $.Values.pki.secrets.kubeletClient (eq $.Values.pki.mode "cert-manager") }}
{{- $yaml3 := fromJson `{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRoleBinding","metadata":{"name":"kas-kubelet-api-admin"},"roleRef":{"apiGroup":"rbac.authorization.k8s.io","kind":"ClusterRole","name":"system:kubelet-api-admin"},"subjects":[{"apiGroup":"rbac.authorization.k8s.io","kind":"User","name":"system:kube-apiserver"}]}` }}
{{- $customNoUpgrade := ternary ($.Values.featureGate).customNoUpgrade (first (list)) (eq (default "" ($.Values.featureGate).featureSet) "CustomNoUpgrade") }}
{{- $spec := dict }}
{{- if not (kindIs "invalid" ($.Values.featureGate).featureSet) }}
  {{- $_ := set $spec "featureSet" ($.Values.featureGate).featureSet }}
{{- end }}
{{- if not (kindIs "invalid" $customNoUpgrade) }}
  {{- $_ := set $spec "customNoUpgrade" $customNoUpgrade }}
{{- end }}
{{- $yaml4 := dict "apiVersion" "config.openshift.io/v1" "kind" "FeatureGate" "metadata" (fromJson `{"name":"cluster"}`) "spec" (ternary $spec (dict) (all ($.Values.featureGate).featureSet)) }}
{{- $files := dict }}
{{- range $key, $item := $extraManifests }}
  {{- $_ := set $files (printf "99_extra-%s.yaml" $key) $item }}
{{- end }}
{{- range $key3, $item2 := $extraManifests4 }}
  {{- $_ := set $files (printf "98_extra-%s.yaml" $key3) $item2 }}
{{- end }}
{{- $_ := set $files "98_hcco-rolebinding.yaml" $yaml }}
{{- $_ := set $files "00_kas-bootstrap-container-rolebinding.yaml" $yaml2 }}
{{- if not (kindIs "invalid" (ternary $yaml3 (first (list)) $hasKubeletClient)) }}
  {{- $_ := set $files "98_kubelet-api-rolebinding.yaml" (ternary $yaml3 (first (list)) $hasKubeletClient) }}
{{- else }}
  {{- $_ := unset $files "98_kubelet-api-rolebinding.yaml" }}
{{- end }}
{{- $_ := set $files "99_feature-gate.yaml" $yaml4 }}
{{- $date := ternary (printf " %s" (default "" (($.Values.imageSources).controlPlaneOperator).date)) "" (all (($.Values.imageSources).controlPlaneOperator).date) }}
{{- $date2 := ternary (printf " %s" (default "" (($.Values.imageSources).clusterConfigApi).date)) "" (all (($.Values.imageSources).clusterConfigApi).date) }}
{{- $date3 := ternary (printf " %s" (default "" (($.Values.imageSources).apiServer).date)) "" (all (($.Values.imageSources).apiServer).date) }}
{{- $addsNodeMode := list }}
{{- range default (list) $.Values.apiServer.extraFlags }}
  {{- $addsNodeMode = append $addsNodeMode . }}
{{- end }}
{{- range default (list) $.Values.apiServer.extraArgs }}
  {{- $addsNodeMode = append $addsNodeMode . }}
{{- end }}
{{- $args := ternary "RBAC" "Node,RBAC" (regexMatch "\\-\\-authorization\\-mode=[A-Za-z,]*Node" (join " " $addsNodeMode)) }}
{{- $hasCaConfigMap := all (not (kindIs "invalid" $.Values.etcd.caConfigMap)) $.Values.etcd.caConfigMap }}
{{- $ca := ternary (printf "/var/secrets/etcd-ca/%s" $.Values.etcd.keys.ca) (printf "/var/secrets/etcd-client/%s" $.Values.etcd.keys.ca) $hasCaConfigMap }}
{{- $hasAggregatorClient := any $.Values.pki.secrets.aggregatorClient (eq $.Values.pki.mode "cert-manager") }}
{{- $hasAggregatorCa := any $.Values.pki.secrets.aggregatorCa (eq $.Values.pki.mode "cert-manager") }}
{{- $featureGates := include "fleetc.v1.keyOrder" (list (keys (default (dict) $.Values.apiServer.featureGates) | sortAlpha)) | fromJsonArray }}
{{- $args2 := list }}
{{- range $gate := $featureGates }}
  {{- $args2 = append $args2 (printf "%s=%s" $gate (toJson (index (default (dict) $.Values.apiServer.featureGates) $gate))) }}
{{- end }}
{{- $value := ternary "/var/secrets/localhost-kubeconfig/kubeconfig" "/var/secrets/kas-bootstrap-container-kubeconfig/kubeconfig" (regexMatch "^([0-3]|4\\.(1?[0-9]|2[01]))\\." $.Values.payloadVersion) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kube-apiserver
  namespace: {{ toJson $.Release.Namespace }}
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: kas-bootstrap
spec:
  replicas: {{ toJson $.Values.replicas }}
  selector:
    matchLabels:
      app: kube-apiserver
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations:
        checksum/bundle: {{ toJson (sha256sum (toJson (printf "[%s]" (include "fleetc.v1.prune" (list $files)) | fromJsonArray | first))) }}
        {{- if not (kindIs "invalid" ($.Values.imageSources).controlPlaneOperator) }}
        source.fleetc.dev/bootstrap: {{ toJson (printf "%s%s" (($.Values.imageSources).controlPlaneOperator).commit $date) }}
        {{- end }}
        {{- if not (kindIs "invalid" ($.Values.imageSources).clusterConfigApi) }}
        source.fleetc.dev/init-bootstrap-render: {{ toJson (printf "%s%s" (($.Values.imageSources).clusterConfigApi).commit $date2) }}
        {{- end }}
        {{- if not (kindIs "invalid" ($.Values.imageSources).apiServer) }}
        source.fleetc.dev/kube-apiserver: {{ toJson (printf "%s%s" (($.Values.imageSources).apiServer).commit $date3) }}
        {{- end }}
      labels:
        app: kube-apiserver
    spec:
      automountServiceAccountToken: false
      containers:
        - name: kube-apiserver
          args:
            - {{ toJson (printf "--secure-port=%s" (toJson $.Values.apiServer.port)) }}
            - {{ toJson (printf "--tls-cert-file=/var/secrets/serving/%s" $.Values.pki.keys.cert) }}
            - {{ toJson (printf "--tls-private-key-file=/var/secrets/serving/%s" $.Values.pki.keys.key) }}
            - {{ toJson (printf "--client-ca-file=/var/secrets/client-ca/%s" $.Values.pki.keys.ca) }}
            - {{ toJson (printf "--authorization-mode=%s" $args) }}
            {{- if join "," $.Values.etcd.servers }}
            - {{ toJson (printf "--etcd-servers=%s" (join "," $.Values.etcd.servers)) }}
            {{- end }}
            - {{ toJson (printf "--etcd-cafile=%s" $ca) }}
            - {{ toJson (printf "--etcd-certfile=/var/secrets/etcd-client/%s" $.Values.etcd.keys.cert) }}
            - {{ toJson (printf "--etcd-keyfile=/var/secrets/etcd-client/%s" $.Values.etcd.keys.key) }}
            - {{ toJson (printf "--service-account-issuer=%s" $.Values.apiServer.serviceAccountIssuer) }}
            - {{ toJson (printf "--service-account-key-file=/var/secrets/service-account-key/%s" $.Values.pki.keys.serviceAccountPublic) }}
            - {{ toJson (printf "--service-account-signing-key-file=/var/secrets/service-account-key/%s" $.Values.pki.keys.serviceAccountPrivate) }}
            - {{ toJson (printf "--service-cluster-ip-range=%s" $.Values.apiServer.serviceCidr) }}
            - --allow-privileged=true
            - --enable-admission-plugins=NodeRestriction
            {{- if $hasKubeletClient }}
            - {{ toJson (printf "--kubelet-client-certificate=/var/secrets/kubelet-client/%s" $.Values.pki.keys.cert) }}
            {{- end }}
            {{- if $hasKubeletClient }}
            - {{ toJson (printf "--kubelet-client-key=/var/secrets/kubelet-client/%s" $.Values.pki.keys.key) }}
            {{- end }}
            - --kubelet-preferred-address-types=InternalIP
            {{- if $hasAggregatorClient }}
            - {{ toJson (printf "--proxy-client-cert-file=/var/secrets/aggregator-client/%s" $.Values.pki.keys.cert) }}
            {{- end }}
            {{- if $hasAggregatorClient }}
            - {{ toJson (printf "--proxy-client-key-file=/var/secrets/aggregator-client/%s" $.Values.pki.keys.key) }}
            {{- end }}
            {{- if $hasAggregatorCa }}
            - {{ toJson (printf "--requestheader-client-ca-file=/var/secrets/aggregator-ca/%s" $.Values.pki.keys.ca) }}
            {{- end }}
            {{- if $hasAggregatorCa }}
            - --requestheader-allowed-names=system:openshift-aggregator
            {{- end }}
            {{- if $hasAggregatorCa }}
            - --requestheader-username-headers=X-Remote-User
            {{- end }}
            {{- if $hasAggregatorCa }}
            - --requestheader-group-headers=X-Remote-Group
            {{- end }}
            {{- if $hasAggregatorCa }}
            - --requestheader-extra-headers-prefix=X-Remote-Extra-
            {{- end }}
            - --enable-aggregator-routing=true
            {{- if join "," $args2 }}
            - {{ toJson (printf "--feature-gates=%s" (join "," $args2)) }}
            {{- end }}
            - {{ toJson (printf "--shutdown-delay-duration=%ss" (toJson $.Values.apiServer.shutdownDelaySeconds)) }}
            - --shutdown-send-retry-after=true
            {{- range default (list) $.Values.apiServer.extraFlags }}
            - {{ toJson . }}
            {{- end }}
            {{- range default (list) $.Values.apiServer.extraArgs }}
            - {{ toJson . }}
            {{- end }}
          command: {{ toJson $.Values.apiServer.command }}
          {{- if not (kindIs "invalid" $.Values.apiServer.extraEnv) }}
          env: {{ toJson $.Values.apiServer.extraEnv }}
          {{- end }}
          image: {{ toJson $.Values.images.apiServer }}
          livenessProbe:
            failureThreshold: 6
            httpGet:
              path: /livez?exclude=etcd
              port: client
              scheme: HTTPS
            timeoutSeconds: 10
          ports:
            - name: client
              containerPort: {{ toJson $.Values.apiServer.port }}
              protocol: TCP
          readinessProbe:
            httpGet:
              path: /readyz
              port: client
              scheme: HTTPS
            timeoutSeconds: 10
          {{- if not (kindIs "invalid" $.Values.apiServer.resources) }}
          resources: {{ toJson $.Values.apiServer.resources }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
          startupProbe:
            failureThreshold: 36
            httpGet:
              path: /livez?exclude=etcd
              port: client
              scheme: HTTPS
            periodSeconds: 10
            timeoutSeconds: 10
          volumeMounts:
            - name: tmp
              mountPath: /tmp
            - name: client-ca
              mountPath: /var/secrets/client-ca
              readOnly: true
            - name: serving
              mountPath: /var/secrets/serving
              readOnly: true
            - name: service-account-key
              mountPath: /var/secrets/service-account-key
              readOnly: true
            - name: etcd-client
              mountPath: /var/secrets/etcd-client
              readOnly: true
            {{- if $.Values.etcd.caConfigMap }}
            - name: etcd-ca
              mountPath: /var/secrets/etcd-ca
              readOnly: true
            {{- end }}
            {{- if $hasKubeletClient }}
            - name: kubelet-client
              mountPath: /var/secrets/kubelet-client
              readOnly: true
            {{- end }}
            {{- if $hasAggregatorCa }}
            - name: aggregator-ca
              mountPath: /var/secrets/aggregator-ca
              readOnly: true
            {{- end }}
            {{- if $hasAggregatorClient }}
            - name: aggregator-client
              mountPath: /var/secrets/aggregator-client
              readOnly: true
            {{- end }}
        - name: bootstrap
          command:
            - /usr/bin/control-plane-operator
            - kas-bootstrap
            - --resources-path
            - /work
          env:
            - name: KUBECONFIG
              value: {{ toJson $value }}
            - name: KUBECONFIG_ADMIN
              value: /var/secrets/localhost-kubeconfig/kubeconfig
          image: {{ toJson $.Values.images.controlPlaneOperator }}
          {{- if not (kindIs "invalid" ($.Values.bootstrap).resources) }}
          resources: {{ toJson ($.Values.bootstrap).resources }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
          volumeMounts:
            - name: tmp
              mountPath: /tmp
            - name: work
              mountPath: /work
            - name: server-ca
              mountPath: /var/secrets/server-ca
              readOnly: true
            - name: admin-client
              mountPath: /var/secrets/admin-client
              readOnly: true
            - name: localhost-kubeconfig
              mountPath: /var/secrets/localhost-kubeconfig
              readOnly: true
            - name: bootstrap-client
              mountPath: /var/secrets/bootstrap-client
              readOnly: true
            - name: kas-bootstrap-container-kubeconfig
              mountPath: /var/secrets/kas-bootstrap-container-kubeconfig
              readOnly: true
      {{- if not (kindIs "invalid" $.Values.imagePullSecrets) }}
      imagePullSecrets: {{ toJson $.Values.imagePullSecrets }}
      {{- end }}
      initContainers:
        - name: init-bootstrap-render
          command:
            - /bin/sh
            - -c
            - |
              set -eu
              in="$(mktemp -d)"
              out="$(mktemp -d)"
              cp -L /bundle/* "$in"
              /usr/bin/render --asset-output-dir "$out" --rendered-manifest-dir="$in" \
                --cluster-profile=ibm-cloud-managed --payload-version="$PAYLOAD_VERSION"
              cp "$out"/manifests/* /work
              cp "$in"/* /work
          env:
            - name: PAYLOAD_VERSION
              value: {{ toJson $.Values.payloadVersion }}
          image: {{ toJson $.Values.images.clusterConfigApi }}
          {{- if not (kindIs "invalid" ($.Values.bootstrap).resources) }}
          resources: {{ toJson ($.Values.bootstrap).resources }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
          volumeMounts:
            - name: tmp
              mountPath: /tmp
            - name: bundle
              mountPath: /bundle
              readOnly: true
            - name: work
              mountPath: /work
      {{- if not (kindIs "invalid" $.Values.nodeSelector) }}
      nodeSelector: {{ toJson $.Values.nodeSelector }}
      {{- end }}
      securityContext:
        {{- if not (kindIs "invalid" $.Values.fsGroup) }}
        fsGroup: {{ toJson $.Values.fsGroup }}
        {{- end }}
        runAsNonRoot: true
        {{- if not (kindIs "invalid" $.Values.runAsUser) }}
        runAsUser: {{ toJson $.Values.runAsUser }}
        {{- end }}
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: kube-apiserver
      terminationGracePeriodSeconds: {{ toJson $.Values.terminationGracePeriodSeconds }}
      {{- if not (kindIs "invalid" $.Values.tolerations) }}
      tolerations: {{ toJson $.Values.tolerations }}
      {{- end }}
      topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app: kube-apiserver
          maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
        - labelSelector:
            matchLabels:
              app: kube-apiserver
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
      volumes:
        - name: tmp
          emptyDir: {}
        - name: bundle
          configMap:
            name: kas-bootstrap-bundle
        - name: work
          emptyDir: {}
        - name: client-ca
          {{- if $.Values.pki.clientCaConfigMap }}
          configMap:
            name: {{ toJson $.Values.pki.clientCaConfigMap }}
          {{- end }}
          {{- if not $.Values.pki.clientCaConfigMap }}
          secret:
            defaultMode: 416
            items:
              - key: {{ toJson $.Values.pki.keys.ca }}
                path: {{ toJson $.Values.pki.keys.ca }}
            secretName: {{ toJson $.Values.pki.secrets.clientCa }}
          {{- end }}
        - name: serving
          secret:
            defaultMode: 416
            secretName: {{ toJson $.Values.pki.secrets.serving }}
        - name: service-account-key
          secret:
            defaultMode: 416
            secretName: {{ toJson $.Values.pki.secrets.serviceAccountKey }}
        - name: etcd-client
          secret:
            defaultMode: 416
            secretName: {{ toJson $.Values.etcd.clientSecret }}
        {{- if $.Values.etcd.caConfigMap }}
        - name: etcd-ca
          configMap:
            name: {{ toJson $.Values.etcd.caConfigMap }}
        {{- end }}
        {{- if $hasKubeletClient }}
        - name: kubelet-client
          secret:
            defaultMode: 416
            secretName: {{ toJson (or $.Values.pki.secrets.kubeletClient (ternary "kas-kubelet-client-crt" "" (eq $.Values.pki.mode "cert-manager"))) }}
        {{- end }}
        {{- if $hasAggregatorCa }}
        - name: aggregator-ca
          secret:
            defaultMode: 416
            items:
              - key: {{ toJson $.Values.pki.keys.ca }}
                path: {{ toJson $.Values.pki.keys.ca }}
            secretName: {{ toJson (or $.Values.pki.secrets.aggregatorCa (ternary "kas-aggregator-ca" "" (eq $.Values.pki.mode "cert-manager"))) }}
        {{- end }}
        {{- if $hasAggregatorClient }}
        - name: aggregator-client
          secret:
            defaultMode: 416
            secretName: {{ toJson (or $.Values.pki.secrets.aggregatorClient (ternary "kas-aggregator-crt" "" (eq $.Values.pki.mode "cert-manager"))) }}
        {{- end }}
        - name: server-ca
          secret:
            defaultMode: 416
            items:
              - key: {{ toJson $.Values.pki.keys.ca }}
                path: {{ toJson $.Values.pki.keys.ca }}
            secretName: {{ toJson $.Values.pki.secrets.serverCa }}
        - name: admin-client
          secret:
            defaultMode: 416
            secretName: {{ toJson $.Values.pki.secrets.admin }}
        - name: localhost-kubeconfig
          secret:
            defaultMode: 416
            secretName: localhost-kubeconfig
        - name: bootstrap-client
          secret:
            defaultMode: 416
            secretName: {{ toJson $.Values.pki.secrets.bootstrap }}
        - name: kas-bootstrap-container-kubeconfig
          secret:
            defaultMode: 416
            secretName: kas-bootstrap-container-kubeconfig
