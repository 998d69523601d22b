"""What each managed platform adds to a pool, however the pool is declared."""
