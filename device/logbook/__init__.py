"""What past games add up to, and the history written out. Pure: the journal stores the games and their tallies."""

from device.logbook.export import export_csv, export_json
from device.logbook.standings import period_start, statistics
from device.logbook.tally import SUMMARY_VERSION, Tally, summarise

__all__ = ["SUMMARY_VERSION", "Tally", "export_csv", "export_json", "period_start", "statistics", "summarise"]
