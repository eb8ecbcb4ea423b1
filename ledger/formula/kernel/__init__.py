"""The kernel: the only code that accepts a certificate. docs/architecture.md says what it trusts.

Read it in this order: `check`, `certificate`, `rules`, `context`, `values`, `signs`, `normal`, and then what
those call. It does no search. A step either follows by one of the rules, or the certificate is rejected.
"""
