apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: compute}, spec: {hard: {cpu: 2000m}}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: first}, spec: {size: 1}}
