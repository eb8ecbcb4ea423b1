"""Tactics for matrices of every size."""
