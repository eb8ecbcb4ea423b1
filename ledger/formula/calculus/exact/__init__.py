"""Canonical forms, and the exact proofs of identities and signs that they allow."""
