"""What reports say, apart from how a format lays it out."""
