apiVersion: v2
name: kube-applier
description: "Applies a management cluster's desired objects from DynamoDB, and writes their status back."
type: application
version: "0.5.0"
