global:
  cluster: edge-1
label: null
size: 3
