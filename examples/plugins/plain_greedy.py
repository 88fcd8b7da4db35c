"""`greedy` as a plug-in. It plays the very same games, unless more than 63 moves tie."""

from tajsim.strategies import ELEPHANT, MOGUL, WHITE, WITHDRAW, Plugin

WORST = -(10**9)


def consider(view, move, value, best, ties):
    """Keep the best moves so far in memory. Return their value, and how many there are."""
    ties *= value <= best
    view.memory[ties] = move
    return max(value, best), min(ties + (value >= best), 63)


def any_best(view, ties):
    return int(view.memory[view.random_below(ties)])


def worth(view, move, tile):
    """In half points, since whole numbers are quicker."""
    prizes = view.prizes_after(move)
    return 6 * len(prizes) + 2 * (tile - 3) * (ELEPHANT in prizes)


def turn(view):
    best, ties, tile = WORST, 0, view.tile_points
    for extra in view.extras:
        gain = 2 * view.points_on(extra) - 3 - 3 * (view.colour_of(extra) == WHITE)
        for card in view.playable(extra):
            play = view.play(card, extra)
            best, ties = consider(view, play, worth(view, play, tile) + gain, best, ties)
    if worth(view, WITHDRAW, tile) + 2 * (view.cards_played == 0) >= best and view.may_withdraw:
        return WITHDRAW
    return any_best(view, ties)


def build(view):
    best, ties = WORST, 0
    for city in view.cities:
        value = view.connection_points * view.connections_with(city)
        if not view.building(MOGUL):
            value += view.bonus_points(city) + view.bonus_is_card(city)
        best, ties = consider(view, city, value, best, ties)
    return any_best(view, ties)


def draft(view):
    best, ties = WORST, 0
    for move in view.drafts:
        colour = view.colour_of(view.card_of(move))
        value = 1000 if colour == WHITE else view.cards(colour)
        best, ties = consider(view, move, value, best, ties)
    return any_best(view, ties)


plain_greedy = Plugin(extends="random@1", turn=turn, build=build, draft=draft)
