password: true
