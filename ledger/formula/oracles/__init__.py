"""What proves without a certificate. A verdict that rests on an oracle names it."""
