apiVersion: v2
name: hyperfleet-operator
description: "Writes the desired objects of a region's management clusters, and reads their status."
type: application
version: "0.5.0"
