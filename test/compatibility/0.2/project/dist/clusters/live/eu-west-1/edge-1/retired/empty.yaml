# This app has no objects, so Argo CD deletes any that it had.
apiVersion: v1
kind: List
items: []
