"""The instance types of EC2, GCE and Azure, and the room that each platform leaves on them."""
