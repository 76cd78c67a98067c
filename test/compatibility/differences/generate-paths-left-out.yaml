reason: Applications no longer get manifest-generate-paths, with which some versions of Argo CD take no commit for a change.
after: "0.2"
paths: ["argocd/*/*/applicationset.yaml"]
