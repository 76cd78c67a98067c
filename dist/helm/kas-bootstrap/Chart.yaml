apiVersion: v2
name: kas-bootstrap
description: "A hosted cluster's kube-apiserver, with the sidecar and the identity that apply its first objects."
type: application
version: "0.4.0"
