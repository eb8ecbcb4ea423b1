"""The statement language: its terms, and the way from typed text to them and back."""
