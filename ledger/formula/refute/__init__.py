"""The search for counterexamples and allowed points. What it reports is confirmed exactly or by balls."""
