"""All that is known of older formats. Only `analyses/loading.py` imports this folder.

A run of format 1 stored no results. They are worked out from its sums: by today's experiment if
that still has the same design, and otherwise by what is kept here of the retired one.
"""

from tajsim.analyses.migrations.rules import with_old_readings
from tajsim.analyses.migrations.runs import command_to_play_afresh, retired_design, upgraded_run

__all__ = ["command_to_play_afresh", "retired_design", "upgraded_run", "with_old_readings"]
