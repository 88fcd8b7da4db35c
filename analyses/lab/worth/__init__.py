"""`worth`: what each component is worth, and which of the players' beliefs hold."""

from tajsim.analyses.lab.worth.components import interventions
from tajsim.analyses.lab.worth.experiment import Worth, worth

__all__ = ["Worth", "interventions", "worth"]
