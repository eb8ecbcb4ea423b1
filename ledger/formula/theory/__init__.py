"""What is known of each function, operation and kind, as tables. A guarantee trusts them."""
