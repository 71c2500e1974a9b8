rules: {}
