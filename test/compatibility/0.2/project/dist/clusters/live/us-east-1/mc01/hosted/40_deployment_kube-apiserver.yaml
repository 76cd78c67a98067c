apiVersion: apps/v1
kind: Deployment
metadata:
  name: kube-apiserver
  namespace: hosted
  labels:
    app.kubernetes.io/instance: hosted
    app.kubernetes.io/name: kas-bootstrap
spec:
  replicas: 1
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
        checksum/bundle: "8f3ea767d7000f5f031efb3c78238d2c3d8cb8dd6330fb655a478746e6ebc8c2"
      labels:
        app: kube-apiserver
    spec:
      automountServiceAccountToken: false
      containers:
        - name: kube-apiserver
          args:
            - --secure-port=6443
            - --tls-cert-file=/var/secrets/serving/tls.crt
            - --tls-private-key-file=/var/secrets/serving/tls.key
            - --client-ca-file=/var/secrets/client-ca/ca.crt
            - --authorization-mode=Node,RBAC
            - --etcd-servers=https://etcd-client:2379
            - --etcd-cafile=/var/secrets/etcd-client/ca.crt
            - --etcd-certfile=/var/secrets/etcd-client/tls.crt
            - --etcd-keyfile=/var/secrets/etcd-client/tls.key
            - --service-account-issuer=https://kubernetes.default.svc
            - --service-account-key-file=/var/secrets/service-account-key/tls.crt
            - --service-account-signing-key-file=/var/secrets/service-account-key/tls.key
            - --service-cluster-ip-range=172.31.0.0/16
            - --allow-privileged=true
            - --enable-admission-plugins=NodeRestriction
            - --kubelet-client-certificate=/var/secrets/kubelet-client/tls.crt
            - --kubelet-client-key=/var/secrets/kubelet-client/tls.key
            - --kubelet-preferred-address-types=InternalIP
            - --proxy-client-cert-file=/var/secrets/aggregator-client/tls.crt
            - --proxy-client-key-file=/var/secrets/aggregator-client/tls.key
            - --requestheader-client-ca-file=/var/secrets/aggregator-ca/ca.crt
            - --requestheader-allowed-names=system:openshift-aggregator
            - --requestheader-username-headers=X-Remote-User
            - --requestheader-group-headers=X-Remote-Group
            - --requestheader-extra-headers-prefix=X-Remote-Extra-
            - --enable-aggregator-routing=true
            - --shutdown-delay-duration=70s
            - --shutdown-send-retry-after=true
          command:
            - kube-apiserver
          image: registry.example.com/kube-apiserver@sha256:4444444444444444444444444444444444444444444444444444444444444444
          livenessProbe:
            failureThreshold: 6
            httpGet:
              path: /livez?exclude=etcd
              port: client
              scheme: HTTPS
            timeoutSeconds: 10
          ports:
            - name: client
              containerPort: 6443
              protocol: TCP
          readinessProbe:
            httpGet:
              path: /readyz
              port: client
              scheme: HTTPS
            timeoutSeconds: 10
          resources:
            requests:
              cpu: 350m
              memory: 2Gi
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
            - name: kubelet-client
              mountPath: /var/secrets/kubelet-client
              readOnly: true
            - name: aggregator-ca
              mountPath: /var/secrets/aggregator-ca
              readOnly: true
            - name: aggregator-client
              mountPath: /var/secrets/aggregator-client
              readOnly: true
        - name: bootstrap
          command:
            - /usr/bin/control-plane-operator
            - kas-bootstrap
            - --resources-path
            - /work
          env:
            - name: KUBECONFIG
              value: /var/secrets/localhost-kubeconfig/kubeconfig
            - name: KUBECONFIG_ADMIN
              value: /var/secrets/localhost-kubeconfig/kubeconfig
          image: registry.example.com/control-plane-operator@sha256:5555555555555555555555555555555555555555555555555555555555555555
          resources:
            requests:
              cpu: 10m
              memory: 32Mi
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
              value: "4.20.0"
          image: registry.example.com/cluster-config-api@sha256:6666666666666666666666666666666666666666666666666666666666666666
          resources:
            requests:
              cpu: 10m
              memory: 32Mi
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
      securityContext:
        fsGroup: 1001
        runAsNonRoot: true
        runAsUser: 1001
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: kube-apiserver
      terminationGracePeriodSeconds: 135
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
          secret:
            defaultMode: 416
            items:
              - key: ca.crt
                path: ca.crt
            secretName: kas-client-ca
        - name: serving
          secret:
            defaultMode: 416
            secretName: kas-server-crt
        - name: service-account-key
          secret:
            defaultMode: 416
            secretName: sa-signing-key
        - name: etcd-client
          secret:
            defaultMode: 416
            secretName: etcd-client-tls
        - name: kubelet-client
          secret:
            defaultMode: 416
            secretName: kas-kubelet-client-crt
        - name: aggregator-ca
          secret:
            defaultMode: 416
            items:
              - key: ca.crt
                path: ca.crt
            secretName: kas-aggregator-ca
        - name: aggregator-client
          secret:
            defaultMode: 416
            secretName: kas-aggregator-crt
        - name: server-ca
          secret:
            defaultMode: 416
            items:
              - key: ca.crt
                path: ca.crt
            secretName: kas-server-ca
        - name: admin-client
          secret:
            defaultMode: 416
            secretName: system-admin-client
        - name: localhost-kubeconfig
          secret:
            defaultMode: 416
            secretName: localhost-kubeconfig
        - name: bootstrap-client
          secret:
            defaultMode: 416
            secretName: kas-bootstrap-container-client
        - name: kas-bootstrap-container-kubeconfig
          secret:
            defaultMode: 416
            secretName: kas-bootstrap-container-kubeconfig
