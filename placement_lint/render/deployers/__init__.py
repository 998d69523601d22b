"""The objects that deploy others: what each would render, and with which patches and values."""
