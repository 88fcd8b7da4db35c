"""`random` as a plug-in. It plays the very same games, and so shows what a plug-in costs."""

from tajsim.strategies import WITHDRAW, Plugin


def turn(view):
    if view.random_below(4) == 0 and view.may_withdraw:
        return WITHDRAW
    extra = view.any_of(view.extras)
    cards = view.playable(extra)
    if cards:
        return view.play(view.any_of(cards), extra)
    return WITHDRAW if view.may_withdraw else view.any_of(view.plays)


def build(view):
    return view.any_of(view.cities)


def draft(view):
    return view.any_of(view.drafts)


any_move = Plugin(extends="random@1", turn=turn, build=build, draft=draft)
