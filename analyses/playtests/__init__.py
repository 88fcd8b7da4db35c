"""`calibrate`: a group's score sheets beside simulated games."""

from tajsim.analyses.playtests.calibration import Calibration, calibrate

__all__ = ["Calibration", "calibrate"]
