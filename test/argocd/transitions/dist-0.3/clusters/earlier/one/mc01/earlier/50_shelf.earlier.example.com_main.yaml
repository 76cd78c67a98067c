apiVersion: earlier.example.com/v1
kind: Shelf
metadata:
  name: main
  namespace: earlier
spec:
  colour: set
