"""The PDF: of a whole study, or of stored runs."""

from tajsim.reports.pdf.command import present_report, report

__all__ = ["present_report", "report"]
