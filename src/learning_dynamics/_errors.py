"""How a computation fails on valid arguments. An invalid argument raises ValueError."""


class ConvergenceError(ArithmeticError):
    """A solver stopped short of its tolerance. No value is returned in place of the right one."""


class DivergenceError(ArithmeticError):
    """Training, or another iteration that is itself the object of study, ran off to infinity."""
