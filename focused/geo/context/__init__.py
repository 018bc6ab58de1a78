"""What stands around an address: its provider's name, its phone and its map link."""
