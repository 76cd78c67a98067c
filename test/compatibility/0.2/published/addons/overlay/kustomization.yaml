nameSuffix: -edge
resources: [../base]
