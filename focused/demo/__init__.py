"""A small web of our own on loopback, and a tour of the product on it."""
