# This app has only CRDs, which are in dist/crds.
apiVersion: v1
kind: List
items: []
