apiVersion: v2
name: kube-applier-azure
description: "Applies a management cluster's desired objects from Cosmos DB, and writes their status back."
type: application
version: "0.5.0"
