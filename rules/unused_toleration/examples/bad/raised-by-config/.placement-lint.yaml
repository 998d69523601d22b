# The rule has only notes, so a severity in the config raises them.
rules: {unused-toleration: warning}
