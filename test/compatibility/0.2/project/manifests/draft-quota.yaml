not: a manifest
