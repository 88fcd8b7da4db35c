from tajsim.strategies import WITHDRAW, Plugin


def turn(view):
    return WITHDRAW if view.visit < 3 else view.usual()


late = Plugin(extends="greedy@1", turn=turn)
