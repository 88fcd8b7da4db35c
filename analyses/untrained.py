"""Telling the user when a master plays a game that it has not learnt."""

from collections.abc import Iterable

from tajsim.simcore.edition import Edition, load_edition
from tajsim.simcore.progress import watcher
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.definition import Definition

# These change where a seat starts or who wins a tie, and not how the game is best played.
_HANDICAPS = {"starting_points", "extra_cards", "gifts", "tie_break"}


def warn_of_untrained(seated: Iterable[tuple[Strategy, int]], edition: Edition) -> None:
    """`seated` has each strategy with its number of players.

    A network does not record its edition, so any for that number of players is trusted.
    """
    unadapted = []
    for strategy, players in dict.fromkeys(seated):
        definition = Definition.of(strategy)
        if not definition.built_in.learns or str(players) in definition.networks:
            continue
        if definition.networks:
            watcher().warn(
                f"{strategy.name} was trained for {' and '.join(sorted(definition.networks))} "
                f"players. With {players} it plays as the untrained {definition.built_in.name}."
            )
        elif is_new_to_master(edition, players):
            unadapted.append(strategy.name)
    if unadapted:
        watcher().warn(
            f"{', '.join(dict.fromkeys(unadapted))} learnt the standard rules, and may play "
            "these poorly. `tajsim train` teaches a master yours."
        )


def is_new_to_master(edition: Edition, players: int) -> bool:
    return _game(edition, players) != _game(load_edition(None), players)


def _game(edition: Edition, players: int) -> tuple[object, ...]:
    rules = edition.rules_for(players).model_dump(exclude={*_HANDICAPS, "visits"})
    components = edition.deck, edition.board, edition.tiles, edition.specials
    return rules, edition.visits_for(players), components, edition.house_rules
