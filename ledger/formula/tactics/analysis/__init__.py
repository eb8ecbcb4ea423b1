"""Inequalities in exp, log, powers and the other elementary functions."""
