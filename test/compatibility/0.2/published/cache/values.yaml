size: 1
label: small
