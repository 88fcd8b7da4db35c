"""What a play is expected to win, now or later in the fight. Plays are rated eight at a time."""

from numpy import float32

from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.pointers import on_stack
from tajsim.simcore.engine.state import ELEPHANT, FIRST_WHITE, MOGUL, SYMBOL_COUNT
from tajsim.strategies.expert.eight import Doubles, Eight, counts_of, doubles, eight, read_from
from tajsim.strategies.expert.meanings import Weights
from tajsim.strategies.expert.outlook import Outlook
from tajsim.strategies.expert.rivals import Rival, Rivals
from tajsim.strategies.expert.six import LANES, larger, read, smaller, where, write

MOST_PLAYS = FIRST_WHITE  # listed at a time; those with any one extra fit


class Plays(Record):
    """The first three are packed symbols."""

    shown: Array = array(int, MOST_PLAYS + LANES)  # on the table after the play
    reserve: Array = array(int, MOST_PLAYS + LANES)  # on the coloured cards that could follow
    spare: Array = array(int, MOST_PLAYS + LANES)  # on the other extras
    depth: Array = array(int, MOST_PLAYS + LANES)  # how many coloured cards could follow


class _Prospects(Record):
    """By symbol, for eight plays."""

    shown: Array = array(float32, SYMBOL_COUNT, LANES)
    holds: Array = array(float32, SYMBOL_COUNT, LANES)  # the chance that a lead outlasts the round
    chances: Array = array(float32, SYMBOL_COUNT, LANES)  # of the prize, now or later
    worth: Array = array(float32, SYMBOL_COUNT, LANES)


_new_prospects = on_stack(_Prospects)


@kernel
def _is_behind(rivals: Rivals, prospects: _Prospects, symbol: int) -> Eight:
    return read(prospects.shown[symbol]) < rivals.most[symbol]


@kernel
def _plays_on(rivals: Rivals, rival: Rival, prospects: _Prospects) -> Eight:
    """A rival who is left something to win is likelier to take it and go."""
    prizes = tile = where(_is_behind(rivals, prospects, ELEPHANT), rival.leads[ELEPHANT], 0)
    for symbol in range(ELEPHANT):
        prizes = where(_is_behind(rivals, prospects, symbol), prizes + rival.leads[symbol], prizes)
    staying = rival.staying
    with_one = where(prizes > 0, where(tile, staying[3], staying[1]), staying[0])
    return where(prizes > 1, where(tile, staying[4], staying[2]), with_one)


@kernel
def _spoils(rival: Rival, prospects: _Prospects, symbol: int) -> Eight:
    lead = read(prospects.shown[symbol]) - rival.played[symbol]
    spoils = where(lead > 0, rival.spoils[1, symbol], rival.spoils[0, symbol])
    spoils = where(lead > 1, rival.spoils[2, symbol], spoils)
    return where(lead > 2, rival.spoils[3, symbol], spoils)


@kernel
def _fight_on(
    w: Weights, outlook: Outlook, plays: Plays, start: int, prospects: _Prospects, symbol: int
) -> Eight:
    """The chance of winning a prize with later plays, less what those cost."""
    rivals, shown = outlook.rivals, read(prospects.shown[symbol])
    depth = counts_of(read_from(plays.depth, start), 0)
    reserve = counts_of(read_from(plays.reserve, start), symbol)
    reserve += counts_of(read_from(plays.spare, start), symbol) * w.fight_extras
    fight = eight(w.fight_depth * doubles(depth))
    fight += w.fight_elephant if symbol == ELEPHANT else w.fight_symbol
    fight += (shown + reserve - rivals.force[symbol]) * w.fight_edge
    fight = smaller(larger(fight, 0), w.fight_most)
    behind = where(_is_behind(rivals, prospects, symbol), w.fight_behind, 1)
    fight *= where(shown > 0, behind, behind * w.fight_untouched)
    can_follow = where(depth > 0, outlook.able, 0)
    return fight * where(reserve > 0, outlook.net[symbol] * can_follow, 0)


@kernel
def _prizes_worth(prospects: _Prospects) -> Doubles:
    """The order of the sum is fixed, as another would round differently and change moves."""
    worth = prospects.worth
    even = read(worth[0]) + read(worth[4]) + read(worth[2])
    return doubles(even + (read(worth[1]) + read(worth[5]) + read(worth[3])))


@kernel
def _site_worth(outlook: Outlook, prospects: _Prospects) -> Doubles:
    """Only the first palace scores for the province and takes the best city."""
    sites, chances = outlook.sites, prospects.chances
    even = (1 - read(chances[0])) * (1 - read(chances[2]))
    no_courtier = doubles(even * ((1 - read(chances[1])) * (1 - read(chances[3]))))
    first = (1 - no_courtier) * (sites.first - sites.further)
    return first + no_courtier * doubles(read(chances[MOGUL])) * (sites.crown - sites.further)


@subroutine
def worth_of_eight(w: Weights, outlook: Outlook, plays: Plays, start: int) -> Doubles:
    """What the plays from `start` on are expected to win."""
    rivals, prospects = outlook.rivals, _new_prospects()
    for symbol in range(SYMBOL_COUNT):
        shown = counts_of(read_from(plays.shown, start), symbol)
        write(prospects.shown[symbol], shown)
        write(prospects.holds[symbol], where(_is_behind(rivals, prospects, symbol), 0, shown > 0))

    all_leave, leavers = doubles(1.0), doubles(0.0)
    for number in range(rivals.count):
        rival = rivals.each[number]
        plays_on = _plays_on(rivals, rival, prospects)
        for symbol in range(SYMBOL_COUNT):
            unspoilt = larger(1 - _spoils(rival, prospects, symbol) * plays_on, 0)
            write(prospects.holds[symbol], read(prospects.holds[symbol]) * unspoilt)
        all_leave *= 1 - doubles(plays_on)
        leavers += 1 - doubles(plays_on)

    for symbol in range(SYMBOL_COUNT):
        holds = read(prospects.holds[symbol])
        later = _fight_on(w, outlook, plays, start, prospects, symbol)
        chances = (holds + (1 - holds) * later) * outlook.open[symbol]
        spoiling = where(_is_behind(rivals, prospects, symbol), 0, rivals.spoiling[symbol])
        write(prospects.chances[symbol], chances)
        write(prospects.worth[symbol], chances * outlook.prizes[symbol] + spoiling)

    worth = _prizes_worth(prospects)
    worth += _site_worth(outlook, prospects) * (1 - (1 - w.site_kept) * rivals.count)
    return worth - outlook.last_out * all_leave - w.site_taken * outlook.sites.gap * leavers
