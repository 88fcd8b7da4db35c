"""`calibrate`: a group's score sheets beside simulated games."""

from tajsim.analyses.playtests.experiment import Calibration, calibrate

__all__ = ["Calibration", "calibrate"]
