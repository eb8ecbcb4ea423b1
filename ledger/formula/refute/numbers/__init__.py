"""The search for statements about numbers."""
