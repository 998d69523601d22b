"""The built-in rules, one folder each. The registry discovers them."""
