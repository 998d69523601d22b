"""Fills the cache with remote charts, bases and files. No other package uses the network."""
