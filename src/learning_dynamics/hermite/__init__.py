"""The three-layer network's population risk in Hermite coordinates.

For the quadratic link everything is in closed form: `coefficients`, `sector_errors`, `risk`, `geometry`.
For any other, `truncation` cuts the expansion at a degree and measures the rest, and
`projected_errors` and `projected_geometry` give degrees up to four on inputs of any dimension.
`schur_sectors` takes the `Geometry` of each. All of it runs on NumPy, in float64.
"""

from learning_dynamics.hermite._polynomials import Basis, basis
from learning_dynamics.hermite._population import Geometry
from learning_dynamics.hermite._projection import projected_errors, projected_geometry
from learning_dynamics.hermite._quadratic import coefficients, geometry, risk, sector_errors
from learning_dynamics.hermite._schur import Sector, schur_sectors
from learning_dynamics.hermite._tails import Bracket, Truncation, truncation

__all__ = [
    "Basis",
    "Bracket",
    "Geometry",
    "Sector",
    "Truncation",
    "basis",
    "coefficients",
    "geometry",
    "projected_errors",
    "projected_geometry",
    "risk",
    "schur_sectors",
    "sector_errors",
    "truncation",
]
