"""A running crawl, free of Scrapy: leases, budget, learning and writing."""
