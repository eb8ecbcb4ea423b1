"""A manuscript's tables, in three steps: find them, cut each into cells, and name the cells with numbers."""

from ledger.manuscript.tables.floats import tables_of

__all__ = ["tables_of"]
