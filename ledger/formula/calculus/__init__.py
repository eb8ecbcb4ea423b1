"""Rigorous computation with numbers, shared by the search and the oracles. It estimates nothing."""
