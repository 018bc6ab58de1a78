"""Scrapy extensions: progress and feeds."""
