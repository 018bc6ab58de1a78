"""Train and validate the hit-number model. A crawl imports nothing from here."""
