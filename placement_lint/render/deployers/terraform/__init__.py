"""What Terraform deploys."""
