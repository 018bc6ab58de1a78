"""Recurring crawls on scrapyd nodes."""
