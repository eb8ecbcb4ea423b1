"""`ledger mutate`: plant faults in the code that checks run, and see which ones they refute."""
