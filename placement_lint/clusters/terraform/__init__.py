"""The clusters that Terraform makes: one for each cluster in each environment of a root module."""
