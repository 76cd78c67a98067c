reason: The ApplicationSet gives each Application the labels and annotations of its file.
after: "0.2"
paths: ["argocd/*/*/applicationset.yaml"]
