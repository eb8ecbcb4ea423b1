"""Statements about random variables."""
