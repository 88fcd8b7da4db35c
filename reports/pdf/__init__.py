"""The PDF: of a whole study, or of stored runs."""

from tajsim.reports.pdf.command import finish_report, present_report, report

__all__ = ["finish_report", "present_report", "report"]
