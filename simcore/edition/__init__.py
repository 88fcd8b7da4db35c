"""Editions and setups: every number and component of the game, checked before any is played."""

from tajsim.simcore.edition.builtin import BUILT_IN
from tajsim.simcore.edition.cards import (
    canonical_face,
    card_name,
    is_of_kind,
    is_special,
    parse_card,
)
from tajsim.simcore.edition.components import Board, Provenance, Special, Tiles
from tajsim.simcore.edition.house_rules import HouseRule
from tajsim.simcore.edition.layers import Settings
from tajsim.simcore.edition.loading import EditionSource, load_edition
from tajsim.simcore.edition.model import Edition
from tajsim.simcore.edition.rules import Ban, Gift, Rules
from tajsim.simcore.edition.settings import parse_key, parse_setting, parse_values
from tajsim.simcore.edition.setups import Setup, SetupSource, load_setup
from tajsim.simcore.edition.writing import edition_toml, setup_toml

__all__ = [
    "BUILT_IN",
    "Ban",
    "Board",
    "Edition",
    "EditionSource",
    "Gift",
    "HouseRule",
    "Provenance",
    "Rules",
    "Settings",
    "Setup",
    "SetupSource",
    "Special",
    "Tiles",
    "canonical_face",
    "card_name",
    "edition_toml",
    "is_of_kind",
    "is_special",
    "load_edition",
    "load_setup",
    "parse_card",
    "parse_key",
    "parse_setting",
    "parse_values",
    "setup_toml",
]
