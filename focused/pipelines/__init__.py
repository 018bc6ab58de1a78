"""Item pipelines, which every fetched page passes through."""
