{{- include "fleetc.v1.dropNulls" (list $.Values) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kube-apiserver
  namespace: {{ $.Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: kas-bootstrap
spec:
  replicas: {{ $.Values.replicas | toJson }}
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
        {{- $files := dict }}
        {{- $extraManifests := dict }}
        {{- $extraManifests2 := include "fleetc.v1.keyOrder" (list (keys (default (dict) ($.Values.bootstrap).extraManifests) | sortAlpha)) | fromJsonArray }}
        {{- range $key := $extraManifests2 }}
          {{- $apiVersion := (index (default (dict) ($.Values.bootstrap).extraManifests) $key).apiVersion }}
          {{- if hasPrefix "config.openshift.io/" $apiVersion }}
            {{- $_ := set $extraManifests $key (index (default (dict) ($.Values.bootstrap).extraManifests) $key) }}
          {{- end }}
        {{- end }}
        {{- range $key, $value := $extraManifests }}
          {{- $_ := set $files (printf "99_extra-%s.yaml" $key) $value }}
        {{- end }}
        {{- $extraManifests3 := dict }}
        {{- range $key := $extraManifests2 }}
          {{- $apiVersion := (index (default (dict) ($.Values.bootstrap).extraManifests) $key).apiVersion }}
          {{- if not (hasPrefix "config.openshift.io/" $apiVersion) }}
            {{- $_ := set $extraManifests3 $key (index (default (dict) ($.Values.bootstrap).extraManifests) $key) }}
          {{- end }}
        {{- end }}
        {{- range $key, $value := $extraManifests3 }}
          {{- $_ := set $files (printf "98_extra-%s.yaml" $key) $value }}
        {{- end }}
        {{- $object := dict "apiVersion" "rbac.authorization.k8s.io/v1" "kind" "ClusterRoleBinding" "metadata"
            (dict "name" "hcco-cluster-admin") "roleRef"
            (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "ClusterRole" "name" "cluster-admin") "subjects"
            (list (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "User" "name" "system:hosted-cluster-config")) }}
        {{- $_ := set $files "98_hcco-rolebinding.yaml" $object }}
        {{- $object2 := dict "apiVersion" "rbac.authorization.k8s.io/v1" "kind" "ClusterRoleBinding" "metadata"
            (dict "name" "kas-bootstrap-container-cluster-admin") "roleRef"
            (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "ClusterRole" "name" "cluster-admin") "subjects"
            (list (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "User" "name" "system:kas-bootstrap-container")) }}
        {{- $_ := set $files "00_kas-bootstrap-container-rolebinding.yaml" $object2 }}
        {{- $yaml := dict "apiVersion" "rbac.authorization.k8s.io/v1" "kind" "ClusterRoleBinding" "metadata"
            (dict "name" "kas-kubelet-api-admin") "roleRef"
            (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "ClusterRole" "name" "system:kubelet-api-admin") "subjects"
            (list (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "User" "name" "system:kube-apiserver")) }}
        {{- if not (kindIs "invalid" (ternary $yaml (first (list)) (any $.Values.pki.secrets.kubeletClient (eq $.Values.pki.mode "cert-manager")))) }}
          {{- $_ := set $files "98_kubelet-api-rolebinding.yaml"
              (ternary $yaml (first (list)) (any $.Values.pki.secrets.kubeletClient (eq $.Values.pki.mode "cert-manager"))) }}
        {{- else }}
          {{- $_ := unset $files "98_kubelet-api-rolebinding.yaml" }}
        {{- end }}
        {{- $spec := dict }}
        {{- if not (kindIs "invalid" ($.Values.featureGate).featureSet) }}
          {{- $_ := set $spec "featureSet" ($.Values.featureGate).featureSet }}
        {{- end }}
        {{- if not (kindIs "invalid" (ternary ($.Values.featureGate).customNoUpgrade (first (list))
            (eq (default "" ($.Values.featureGate).featureSet) "CustomNoUpgrade"))) }}
          {{- $_ := set $spec "customNoUpgrade" (ternary ($.Values.featureGate).customNoUpgrade (first (list))
              (eq (default "" ($.Values.featureGate).featureSet) "CustomNoUpgrade")) }}
        {{- end }}
        {{- $yaml2 := dict "apiVersion" "config.openshift.io/v1" "kind" "FeatureGate" "metadata" (dict "name" "cluster") "spec"
            (ternary $spec (dict) (all ($.Values.featureGate).featureSet)) }}
        {{- $_ := set $files "99_feature-gate.yaml" $yaml2 }}
        checksum/bundle: {{ sha256sum (toJson (printf "[%s]" (include "fleetc.v1.prune" (list $files)) | fromJsonArray | first)) | toJson }}
        {{- if not (kindIs "invalid" ($.Values.imageSources).controlPlaneOperator) }}
        source.fleetc.dev/bootstrap: {{ printf "%s%s" (($.Values.imageSources).controlPlaneOperator).commit (ternary
            (printf " %s" (default "" (($.Values.imageSources).controlPlaneOperator).date)) ""
            (all (($.Values.imageSources).controlPlaneOperator).date)) | toJson }}
        {{- end }}
        {{- if not (kindIs "invalid" ($.Values.imageSources).clusterConfigApi) }}
        source.fleetc.dev/init-bootstrap-render: {{ printf "%s%s" (($.Values.imageSources).clusterConfigApi).commit (ternary
            (printf " %s" (default "" (($.Values.imageSources).clusterConfigApi).date)) ""
            (all (($.Values.imageSources).clusterConfigApi).date)) | toJson }}
        {{- end }}
        {{- if not (kindIs "invalid" ($.Values.imageSources).apiServer) }}
        source.fleetc.dev/kube-apiserver: {{ printf "%s%s" (($.Values.imageSources).apiServer).commit (ternary
            (printf " %s" (default "" (($.Values.imageSources).apiServer).date)) ""
            (all (($.Values.imageSources).apiServer).date)) | toJson }}
        {{- end }}
      labels:
        app: kube-apiserver
    spec:
      automountServiceAccountToken: false
      containers:
        - name: kube-apiserver
          args:
            - {{ printf "--secure-port=%s" (toJson $.Values.apiServer.port) | toJson }}
            - {{ printf "--tls-cert-file=/var/secrets/serving/%s" $.Values.pki.keys.cert | toJson }}
            - {{ printf "--tls-private-key-file=/var/secrets/serving/%s" $.Values.pki.keys.key | toJson }}
            - {{ printf "--client-ca-file=/var/secrets/client-ca/%s" $.Values.pki.keys.ca | toJson }}
            {{- $addsNodeMode := list }}
            {{- range $item := $.Values.apiServer.extraFlags }}
              {{- $addsNodeMode = append $addsNodeMode $item }}
            {{- end }}
            {{- range $item := $.Values.apiServer.extraArgs }}
              {{- $addsNodeMode = append $addsNodeMode $item }}
            {{- end }}
            {{- $args := ternary "RBAC" "Node,RBAC" (regexMatch "\\-\\-authorization\\-mode=[A-Za-z,]*Node" (join " " $addsNodeMode)) }}
            - {{ printf "--authorization-mode=%s" $args | toJson }}
            {{- if join "," $.Values.etcd.servers }}
            - {{ printf "--etcd-servers=%s" (join "," $.Values.etcd.servers) | toJson }}
            {{- end }}
            {{- $hasCaConfigMap := all (not (kindIs "invalid" $.Values.etcd.caConfigMap)) $.Values.etcd.caConfigMap }}
            {{- $args2 := ternary (printf "/var/secrets/etcd-ca/%s" $.Values.etcd.keys.ca)
                (printf "/var/secrets/etcd-client/%s" $.Values.etcd.keys.ca) $hasCaConfigMap }}
            - {{ printf "--etcd-cafile=%s" $args2 | toJson }}
            - {{ printf "--etcd-certfile=/var/secrets/etcd-client/%s" $.Values.etcd.keys.cert | toJson }}
            - {{ printf "--etcd-keyfile=/var/secrets/etcd-client/%s" $.Values.etcd.keys.key | toJson }}
            - {{ printf "--service-account-issuer=%s" $.Values.apiServer.serviceAccountIssuer | toJson }}
            - {{ printf "--service-account-key-file=/var/secrets/service-account-key/%s" $.Values.pki.keys.serviceAccountPublic | toJson }}
            - {{ printf "--service-account-signing-key-file=/var/secrets/service-account-key/%s" $.Values.pki.keys.serviceAccountPrivate | toJson }}
            - {{ printf "--service-cluster-ip-range=%s" $.Values.apiServer.serviceCidr | toJson }}
            - --allow-privileged=true
            - --enable-admission-plugins=NodeRestriction
            {{- if or $.Values.pki.secrets.kubeletClient (eq $.Values.pki.mode "cert-manager") }}
            - {{ printf "--kubelet-client-certificate=/var/secrets/kubelet-client/%s" $.Values.pki.keys.cert | toJson }}
            {{- end }}
            {{- if or $.Values.pki.secrets.kubeletClient (eq $.Values.pki.mode "cert-manager") }}
            - {{ printf "--kubelet-client-key=/var/secrets/kubelet-client/%s" $.Values.pki.keys.key | toJson }}
            {{- end }}
            - --kubelet-preferred-address-types=InternalIP
            {{- $hasAggregatorClient := any $.Values.pki.secrets.aggregatorClient (eq $.Values.pki.mode "cert-manager") }}
            {{- if $hasAggregatorClient }}
            - {{ printf "--proxy-client-cert-file=/var/secrets/aggregator-client/%s" $.Values.pki.keys.cert | toJson }}
            {{- end }}
            {{- if $hasAggregatorClient }}
            - {{ printf "--proxy-client-key-file=/var/secrets/aggregator-client/%s" $.Values.pki.keys.key | toJson }}
            {{- end }}
            {{- if or $.Values.pki.secrets.aggregatorCa (eq $.Values.pki.mode "cert-manager") }}
            - {{ printf "--requestheader-client-ca-file=/var/secrets/aggregator-ca/%s" $.Values.pki.keys.ca | toJson }}
            {{- end }}
            {{- if or $.Values.pki.secrets.aggregatorCa (eq $.Values.pki.mode "cert-manager") }}
            - --requestheader-allowed-names=system:openshift-aggregator
            {{- end }}
            {{- if or $.Values.pki.secrets.aggregatorCa (eq $.Values.pki.mode "cert-manager") }}
            - --requestheader-username-headers=X-Remote-User
            {{- end }}
            {{- if or $.Values.pki.secrets.aggregatorCa (eq $.Values.pki.mode "cert-manager") }}
            - --requestheader-group-headers=X-Remote-Group
            {{- end }}
            {{- if or $.Values.pki.secrets.aggregatorCa (eq $.Values.pki.mode "cert-manager") }}
            - --requestheader-extra-headers-prefix=X-Remote-Extra-
            {{- end }}
            - --enable-aggregator-routing=true
            {{- $args3 := list }}
            {{- range $gate := include "fleetc.v1.keyOrder" (list (keys (default (dict) $.Values.apiServer.featureGates) | sortAlpha)) | fromJsonArray }}
              {{- $args3 = append $args3 (printf "%s=%s" $gate (toJson (index (default (dict) $.Values.apiServer.featureGates) $gate))) }}
            {{- end }}
            {{- if join "," $args3 }}
            - {{ printf "--feature-gates=%s" (join "," $args3) | toJson }}
            {{- end }}
            - {{ printf "--shutdown-delay-duration=%ss" (toJson $.Values.apiServer.shutdownDelaySeconds) | toJson }}
            - --shutdown-send-retry-after=true
            {{- range $.Values.apiServer.extraFlags }}
            - {{ toJson . }}
            {{- end }}
            {{- range $.Values.apiServer.extraArgs }}
            - {{ toJson . }}
            {{- end }}
          command: {{ $.Values.apiServer.command | toJson }}
          {{- if not (kindIs "invalid" $.Values.apiServer.extraEnv) }}
          env: {{ $.Values.apiServer.extraEnv | toJson }}
          {{- end }}
          image: {{ $.Values.images.apiServer | toJson }}
          livenessProbe:
            failureThreshold: 6
            httpGet:
              path: /livez?exclude=etcd
              port: client
              scheme: HTTPS
            timeoutSeconds: 10
          ports:
            - name: client
              containerPort: {{ $.Values.apiServer.port | toJson }}
              protocol: TCP
          readinessProbe:
            httpGet:
              path: /readyz
              port: client
              scheme: HTTPS
            timeoutSeconds: 10
          {{- if not (kindIs "invalid" $.Values.apiServer.resources) }}
          resources: {{ $.Values.apiServer.resources | toJson }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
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
            {{- if or $.Values.pki.secrets.kubeletClient (eq $.Values.pki.mode "cert-manager") }}
            - name: kubelet-client
              mountPath: /var/secrets/kubelet-client
              readOnly: true
            {{- end }}
            {{- if or $.Values.pki.secrets.aggregatorCa (eq $.Values.pki.mode "cert-manager") }}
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
          command: [/usr/bin/control-plane-operator, kas-bootstrap, "--resources-path", /work]
          env:
            - name: KUBECONFIG
              value: {{ ternary "/var/secrets/localhost-kubeconfig/kubeconfig"
                  "/var/secrets/kas-bootstrap-container-kubeconfig/kubeconfig"
                  (regexMatch "^([0-3]|4\\.(1?[0-9]|2[01]))\\." $.Values.payloadVersion) | toJson }}
            - name: KUBECONFIG_ADMIN
              value: /var/secrets/localhost-kubeconfig/kubeconfig
          image: {{ $.Values.images.controlPlaneOperator | toJson }}
          {{- if not (kindIs "invalid" ($.Values.bootstrap).resources) }}
          resources: {{ ($.Values.bootstrap).resources | toJson }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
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
      imagePullSecrets: {{ $.Values.imagePullSecrets | toJson }}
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
              value: {{ $.Values.payloadVersion | toJson }}
          image: {{ $.Values.images.clusterConfigApi | toJson }}
          {{- if not (kindIs "invalid" ($.Values.bootstrap).resources) }}
          resources: {{ ($.Values.bootstrap).resources | toJson }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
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
      nodeSelector: {{ $.Values.nodeSelector | toJson }}
      {{- end }}
      securityContext:
        {{- if not (kindIs "invalid" $.Values.fsGroup) }}
        fsGroup: {{ $.Values.fsGroup | toJson }}
        {{- end }}
        runAsNonRoot: true
        {{- if not (kindIs "invalid" $.Values.runAsUser) }}
        runAsUser: {{ $.Values.runAsUser | toJson }}
        {{- end }}
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: kube-apiserver
      terminationGracePeriodSeconds: {{ $.Values.terminationGracePeriodSeconds | toJson }}
      {{- if not (kindIs "invalid" $.Values.tolerations) }}
      tolerations: {{ $.Values.tolerations | toJson }}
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
          {{- with $.Values.pki.clientCaConfigMap }}
          configMap:
            name: {{ . | toJson }}
          {{- end }}
          {{- if not $.Values.pki.clientCaConfigMap }}
          secret:
            defaultMode: 416
            items:
              - key: {{ $.Values.pki.keys.ca | toJson }}
                path: {{ $.Values.pki.keys.ca | toJson }}
            secretName: {{ $.Values.pki.secrets.clientCa | toJson }}
          {{- end }}
        - name: serving
          secret:
            {{- include "kas-bootstrap.secret" (dict "secretName" $.Values.pki.secrets.serving) | nindent 12 }}
        - name: service-account-key
          secret:
            {{- include "kas-bootstrap.secret" (dict "secretName" $.Values.pki.secrets.serviceAccountKey) | nindent 12 }}
        - name: etcd-client
          secret:
            {{- include "kas-bootstrap.secret" (dict "secretName" $.Values.etcd.clientSecret) | nindent 12 }}
        {{- with $.Values.etcd.caConfigMap }}
        - name: etcd-ca
          configMap:
            name: {{ . | toJson }}
        {{- end }}
        {{- if or $.Values.pki.secrets.kubeletClient (eq $.Values.pki.mode "cert-manager") }}
        - name: kubelet-client
          secret:
            {{- include "kas-bootstrap.secret" (dict "secretName" (default
                (include "kas-bootstrap.issued" (dict "root" $ "name" "kas-kubelet-client-crt"))
                $.Values.pki.secrets.kubeletClient)) | nindent 12 }}
        {{- end }}
        {{- if or $.Values.pki.secrets.aggregatorCa (eq $.Values.pki.mode "cert-manager") }}
        - name: aggregator-ca
          secret:
            defaultMode: 416
            items:
              - key: {{ $.Values.pki.keys.ca | toJson }}
                path: {{ $.Values.pki.keys.ca | toJson }}
            secretName: {{ default (include "kas-bootstrap.issued" (dict "root" $ "name" "kas-aggregator-ca")) $.Values.pki.secrets.aggregatorCa | toJson }}
        {{- end }}
        {{- if $hasAggregatorClient }}
        - name: aggregator-client
          secret:
            defaultMode: 416
            secretName: {{ default (include "kas-bootstrap.issued" (dict "root" $ "name" "kas-aggregator-crt"))
                $.Values.pki.secrets.aggregatorClient | toJson }}
        {{- end }}
        - name: server-ca
          secret:
            defaultMode: 416
            items:
              - key: {{ $.Values.pki.keys.ca | toJson }}
                path: {{ $.Values.pki.keys.ca | toJson }}
            secretName: {{ $.Values.pki.secrets.serverCa | toJson }}
        - name: admin-client
          secret:
            {{- include "kas-bootstrap.secret" (dict "secretName" $.Values.pki.secrets.admin) | nindent 12 }}
        - name: localhost-kubeconfig
          secret:
            {{- include "kas-bootstrap.secret" (dict "secretName" "localhost-kubeconfig") | nindent 12 }}
        - name: bootstrap-client
          secret:
            {{- include "kas-bootstrap.secret" (dict "secretName" $.Values.pki.secrets.bootstrap) | nindent 12 }}
        - name: kas-bootstrap-container-kubeconfig
          secret:
            {{- include "kas-bootstrap.secret" (dict "secretName" "kas-bootstrap-container-kubeconfig") | nindent 12 }}
