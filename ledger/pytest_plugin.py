"""`pytest --ledger`. Every run of pytest loads this module, so the work is imported on demand."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("ledger")
    group.addoption("--ledger", action="store_true", help="Show each claim of the ledger as a test.")
    group.addoption(
        "--ledger-root", metavar="DIR", help="The ledger's folder, if it is not at or above this one."
    )
    group.addoption(
        "--ledger-fresh", action="store_true", help="Run the claims' checks even if they are cached."
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.option.ledger:
        from ledger.review.pytest_items import ClaimsAsTests

        config.pluginmanager.register(ClaimsAsTests(config))
