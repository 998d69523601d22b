# The config says that this taint is only a permission.
taints: {example.com/burst: permission}
