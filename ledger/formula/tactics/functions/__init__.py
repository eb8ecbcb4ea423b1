"""Identities of the named functions."""
