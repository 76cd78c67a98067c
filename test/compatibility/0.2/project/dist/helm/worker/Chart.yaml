apiVersion: v2
name: worker
description: A worker that reads some queues.
type: application
version: "1.1.0"
