"""Searches for a certificate. Nothing here is trusted: the kernel checks whatever they find."""
