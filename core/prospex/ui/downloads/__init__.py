"""An answer to take along: a CSV file, or a page that prints well. Both hold totals only."""

from prospex.ui.downloads._answer_csv import answer_csv
from prospex.ui.downloads._answer_page import answer_page
from prospex.ui.downloads._pages import printable
from prospex.ui.downloads._tables import table_csv

__all__ = ["answer_csv", "answer_page", "printable", "table_csv"]
