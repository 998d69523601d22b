"""What is kept between runs: downloads, which are inputs and stay until they are pruned."""
