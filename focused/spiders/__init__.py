"""The spiders: `topical`, `reverse` and `probe`."""
