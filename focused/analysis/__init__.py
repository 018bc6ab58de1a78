"""From a fetched body to its record, in this process or in a pool of workers."""
