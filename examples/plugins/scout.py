"""Imagines the rivals' hands, and joins the fight for the elephant only if it is likely to win."""

from tajsim.strategies import COLOURS, ELEPHANT, WHITE, Plugin


def elephants(view, cards):
    """The most elephants that these cards can show in one visit, roughly."""
    most = 0
    for colour in COLOURS:
        count = 0
        for card in cards:
            if view.colour_of(card) in (colour, WHITE):
                count += view.symbols_on(card, ELEPHANT)
        most = max(most, count)
    return most


def chance_to_win(view):
    wins = 0
    for _ in range(view.parameters.samples):
        deal, best = view.imagine(), 0
        for rival in view.rivals:
            if view.is_in(rival):
                held = elephants(view, view.imagined_hand(deal, rival))
                best = max(best, view.shown_by(rival, ELEPHANT) + held)
        wins += view.reach(ELEPHANT) > best
    return wins / view.parameters.samples


def turn(view):
    play = view.fight_for(ELEPHANT, 4)
    if play and view.tile_points >= 4 and chance_to_win(view) >= view.parameters.nerve:
        return play
    return view.usual()


scout = Plugin(
    extends="expert@1",
    turn=turn,
    parameters={
        "nerve": {"value": 0.6, "least": 0, "most": 1},
        "samples": {"value": 8, "least": 1, "whole": True, "step": 0},
    },
)
