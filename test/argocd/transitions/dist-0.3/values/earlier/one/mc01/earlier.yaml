fields:
  - colour
group: earlier.example.com
migrate: "1"
ownNamespace: true
seed: "1"
