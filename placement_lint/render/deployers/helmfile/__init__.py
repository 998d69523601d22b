"""helmfile: its state files, their environments, and the releases in them."""
