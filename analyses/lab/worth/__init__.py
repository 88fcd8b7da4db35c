"""`worth`: what each component is worth, and which of the players' beliefs hold."""

from tajsim.analyses.lab.worth.command import Worth, worth
from tajsim.analyses.lab.worth.components import interventions

__all__ = ["Worth", "interventions", "worth"]
