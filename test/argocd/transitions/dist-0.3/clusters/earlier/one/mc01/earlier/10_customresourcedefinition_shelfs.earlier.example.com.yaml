apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: shelfs.earlier.example.com
spec:
  group: earlier.example.com
  names:
    kind: Shelf
    plural: shelfs
  scope: Namespaced
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          properties:
            spec:
              properties:
                colour:
                  type: string
                racks:
                  items:
                    properties:
                      name:
                        type: string
                      share:
                        default: 1
                        type: integer
                    type: object
                  type: array
              type: object
          type: object
      served: true
      storage: true
