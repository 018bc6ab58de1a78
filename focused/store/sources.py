"""Probed databases."""


class Sources:
    pass
