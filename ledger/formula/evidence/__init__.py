"""Estimates, which can support a formula and can never prove or refute one."""
