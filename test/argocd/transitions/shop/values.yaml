enabled: true
# Keeps this release's CRD apart from the others on a cluster.
group: shop.example.com
greeting: hello
hashedConfig: false
claim: data
ownNamespace: false
keys: [user, token]
password: false
strategy: ""
autoscaled: false
# The fields of the CRD. The one Shelf sets them all.
fields: []
racks: false
# The image tags of the Jobs. A Job without one is left out.
migrate: ""
seed: ""
report: ""
