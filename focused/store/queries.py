"""The query log."""


class Queries:
    pass
