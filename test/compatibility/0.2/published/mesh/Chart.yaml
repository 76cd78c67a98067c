apiVersion: v2
name: mesh
version: 2.0.0
