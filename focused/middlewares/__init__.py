"""Downloader middlewares: what every request of every spider must pass."""
