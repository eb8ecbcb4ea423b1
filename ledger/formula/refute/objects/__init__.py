"""The search for statements about vectors, matrices, functions, random variables and sequences."""

from ledger.formula.refute.objects.search import ObjectSearch

__all__ = ["ObjectSearch"]
