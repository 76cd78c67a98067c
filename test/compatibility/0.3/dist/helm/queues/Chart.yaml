apiVersion: v2
name: queues
description: Work queues.
type: application
version: "0.1.0"
