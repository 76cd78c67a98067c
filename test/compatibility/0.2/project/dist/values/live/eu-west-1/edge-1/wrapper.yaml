cache:
  size: 2
global:
  cluster: edge-1
