release: "1.0"
