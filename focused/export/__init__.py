"""Pages, places and sources as files, and the report on a store's crawls."""
