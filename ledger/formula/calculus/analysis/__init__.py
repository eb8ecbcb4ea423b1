"""Integrals, infinite sums and limits, with certified tails."""
