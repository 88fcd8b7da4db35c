"""A special card's price and effects in words, for the replay page and the edition's drawing."""

from tajsim.simcore.edition import Special


def describe_special(special: Special) -> str:
    effects = []
    if special.symbols:
        effects.append(f"adds {'+'.join(special.symbols)} to a bid")
    if special.points:
        effects.append(f"scores {special.points}")
    if special.draw:
        effects.append(f"draws {special.draw}")
    if special.any_colour:
        effects.append("allows a card of any colour")
    if not special.returns:
        effects.append("goes back beside the board once played")
    price = f"{special.tokens} {special.won_with} token{'' if special.tokens == 1 else 's'}"
    return f"Won with {price}; {', '.join(effects) or 'has no effect when played'}."
