"""The phase diagram and the sector clocks, computed from the mean-field state and compared with networks."""
