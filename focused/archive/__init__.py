"""Saved pages and WARC files: find them, analyse them, and write a crawl as one."""
