"""Sparse antagonistic random matrices, and their spectral support by population dynamics."""

from learning_dynamics.sparse._antagonistic import AntagonisticEnsemble, Population, cavity_step

__all__ = ["AntagonisticEnsemble", "Population", "cavity_step"]
