argocd:
  clusterSelector: {fleet.example.com/name: "${fleet.cluster}"}
clusters:
  edge-1:
    role: edge
    apps:
      gateway:
        chart: {helm: ./vendor/gateway}
        releaseName: front
        values: {release: 1.10}
        argocd: {name: front-door}
        patches:
          - target: {kind: ConfigMap, namespace: gateway}
            merge: {metadata: {labels: {zone: "${fleet.region}"}}}
          - target: {kind: ConfigMap}
            json: [{op: add, path: /data/extra, value: added}]
      late:
        chart: {helm: ./vendor/gateway}
        values: {release: {fromCluster: edge-release, default: stable}}
        argocd:
          delivery: helm
          project: edge
          syncPolicy: {automated: null}
          ignoreDifferences: [{kind: ConfigMap, jsonPointers: [/data/release]}]
          preserveResourcesOnDeletion: false
      wrapper:
        chart: {helm: ./vendor/wrapper}
        values: {cache: {size: 2}}
      wrapper-by-helm:
        chart: {helm: ./vendor/wrapper}
        argocd: {delivery: helm}
      packed:
        chart: {helm: ./vendor/cache-1.2.0.tgz}
      cache:
        chart: {helm: cache, repo: "http://127.0.0.1:18080/charts", version: 1.2.0}
        values: {size: 3, label: null}
      mesh:
        chart: {helm: mesh, repo: "oci://127.0.0.1:15000/charts", version: 2.0.0}
        patches: [{target: {kind: ConfigMap, name: mesh-debug}, delete: true}]
      mesh-by-helm:
        chart: {helm: mesh, repo: "oci://127.0.0.1:15000/charts", version: 2.0.0}
        argocd: {delivery: helm}
      widgets:
        chart: {manifests: ./crds}
      quotas:
        chart: {manifests: ./manifests, recurse: false, include: "*.yaml", exclude: "draft-*"}
        partOf: gateway
      overlay:
        chart: {kustomize: ./overlay}
      from-git-chart:
        chart: {git: "https://git.example.com/addons.git", revision: 0a64fbe6817ce3e97dc38339420da820df7e8d16, path: chart}
      from-git-kustomize:
        chart: {git: "https://git.example.com/addons.git", revision: 0a64fbe6817ce3e97dc38339420da820df7e8d16, path: overlay}
      from-git-manifests:
        chart: {git: "https://git.example.com/addons.git", revision: 0a64fbe6817ce3e97dc38339420da820df7e8d16, path: base, exclude: kustomization.yaml}
      retired: {chart: worker, decommission: true}
      later: {chart: worker, enabled: false}
