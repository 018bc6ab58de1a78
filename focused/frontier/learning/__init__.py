"""The `learn` strategy: a model of relevant pages, and of the links that lead to them."""

from focused.frontier.learning.learner import Learner

__all__ = ["Learner"]
