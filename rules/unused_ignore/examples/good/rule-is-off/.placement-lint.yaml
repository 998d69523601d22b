# A rule that is off could not have used it.
rules: {empty-key-exists: "off"}
