"""Built-in rules that give no certificate: canonical forms, closed forms, bisection and asymptotics."""
