import numpy as np
import pytest
from numpy.testing import assert_allclose

from learning_dynamics import hermite
from learning_dynamics.network import QUADRATIC, Widths, saturated_link


def pair(d, k=2, m=2, p=1):
    rng = np.random.default_rng(d)
    return Widths(d, m, p).random(rng, scale=0.4), Widths(k, 2, 1).random(rng, scale=0.5)


@pytest.mark.parametrize("d", [2, 3, 5, 6, 8])
def test_the_quadratic_link_gives_the_closed_form_in_every_dimension(d):
    student, teacher = pair(d)
    exact = hermite.geometry(student, teacher.padded(d))
    assert_allclose(hermite.projected_errors(student, teacher, link=QUADRATIC), exact.sector_errors)
    sectors = hermite.schur_sectors(hermite.projected_geometry(student, teacher, link=QUADRATIC))
    for degree, expected in hermite.schur_sectors(exact).items():
        found = sectors[degree]
        assert_allclose([found.ratio, found.rate], [expected.ratio, expected.rate], rtol=1e-6)


def test_a_saturated_link_agrees_with_the_refined_grid():
    (student, teacher), link = pair(2, m=1), saturated_link(1.0)
    expected = hermite.truncation(student, teacher, link=link, tolerance=1e-5).truncated
    found = hermite.projected_geometry(student, teacher, link=link)
    assert_allclose(found.sector_errors, expected.sector_errors, rtol=0.02, atol=1e-6)
    spectra = [np.linalg.eigvalsh(each.hessian) for each in (found, expected)]
    assert_allclose(*spectra, atol=2e-3 * spectra[1][-1])


def test_a_student_narrower_than_its_teacher_or_too_wide_is_refused():
    with pytest.raises(ValueError, match="padded"):
        hermite.projected_errors(*pair(1), link=QUADRATIC)
    with pytest.raises(ValueError, match="at most 10 directions"):
        hermite.projected_errors(*pair(20, m=9, p=2), link=QUADRATIC)
