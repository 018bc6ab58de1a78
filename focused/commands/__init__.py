"""The commands that `focused` adds to Scrapy's. Each imports its work late, to keep --help fast."""
