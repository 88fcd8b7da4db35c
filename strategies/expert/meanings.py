"""The expert's weights: each one's name and meaning. Values and tuning steps are in tuned.toml.

Worth is in points. "In cards" means in multiples of what a card in hand is worth now.
"""

from typing import TYPE_CHECKING

from tajsim.simcore.engine.jit import Record, kernel
from tajsim.simcore.engine.pointers import at_address
from tajsim.simcore.engine.state import Mind

MEANINGS = {
    # Biases: neutral as shipped, and there for scripts to set
    "goods_taste": "Multiplies the worth of goods.",
    "connection_taste": "Multiplies the worth of connections.",
    "token_taste": "Multiplies the worth of tokens and special cards.",
    "card_taste": "Multiplies the worth of cards in hand.",
    "pass_bonus": "Points added to withdrawing without having played.",
    "stay_bonus": "Points added to playing on while a rival is still in.",
    # Goods
    "province_tile": "Worth of a province tile, beyond what it scores.",
    "goods_to_come": "Worth of a good, for each of its kind on later province tiles.",
    "goods_momentum": "The same, for each of its kind already held.",
    "goods_hunger": "The same, for each good of any kind already held.",
    "goods_time": "Worth of a good, for each visit to come.",
    "goods_denial": "Worth of a point that the tile would score for the keenest rival.",
    "leader_denial": "The same again, if no other rival has more points.",
    # Palaces
    "palace": "Worth of a first palace in a province, beyond what it scores.",
    "crown": "The same, if it is the crown's.",
    "second_palace": "Worth of each further palace, beyond what it scores.",
    "second_site": "How much of the second-best city's worth a further palace gains.",
    "site_kept": "How much of the best city's worth survives each rival still in.",
    "site_taken": "Cost of the best city's edge, for each rival expected to withdraw first.",
    "connection_now": "Worth of a point that connections score now.",
    "roads_ahead": "Worth of a road from a city to a province still to come.",
    "roads_soon": "More worth, if that province is one of the next two.",
    "roads_chain": "More worth, for each province that the city is joined to.",
    "chain_ahead": "Worth of a road ahead from the rest of the city's chain.",
    "chain_squared": "More worth, for each province of that chain.",
    "bonus_tile": "Worth of a point of a bonus tile's worth.",
    "card_tile": "Worth of the bonus tile that draws a card, in cards.",
    "build_tile": "Multiplies a bonus tile's worth when choosing a city.",
    "build_tile_first": "Adds to that, if another palace follows.",
    "build_block": "Worth of taking a city next to the palace of a rival still in.",
    "build_crown_free": "Worth of putting the crown on a free city.",
    # Tokens and special cards
    "special_points": "Worth of a special card for one visit, for each point on it.",
    "special_elephant": "The same, for each elephant on it.",
    "special_symbol": "The same, for each other symbol on it.",
    "special_colour": "The same, for freeing the colour.",
    "special_span": "The most visits for which a special card is expected to be kept.",
    "special_end": "Worth of a special card's point at the end.",
    "token_step": "The share of a special card's worth in a token that does not buy it.",
    "token_step_fades": "Visits to come at which that share is halved.",
    "token_held": "Multiplies a token's worth, if its card is already held.",
    "token_defence": "The share of a held card's worth in denying a rival its last token.",
    "token_race": "The same share, if the card is not held.",
    "token_theft": "Added share, if a rival holds the card.",
    # What cards in hand are worth
    "card": "Worth of a card in hand.",
    "card_scarce": "More worth, divided by one more than the cards in hand.",
    "card_growth": "More worth by the end of the game, as prizes grow.",
    "card_glut": "How fast that worth fades with more cards than visits to come.",
    "card_lead": "More worth, for each point of lead over the best rival.",
    "card_specials": "More worth, for each special card in hand.",
    "card_rivals": "More worth, for each card that the average player has in hand or in play.",
    "card_last": "More worth in the last visit but one.",
    "keep_mogul": "Cost of playing a mogul rather than a courtier, in cards.",
    "keep_elephant": "Cost of playing an elephant rather than a courtier, in cards.",
    "keep_for_tile": "More cost, for each point that the next province tile would score.",
    "keep_for_token": "Cost of playing a courtier whose next token buys a card, in cards.",
    "keep_white": "More cost of playing a white card, in cards.",
    "keep_long": "More cost, for each card held of the same colour, in cards.",
    "keep_single": "More cost of playing the only card of a colour, in cards.",
    "keep_end": "Worth of a point that a card would score at the end.",
    "keep_end_fades": "How fast that fades with the visits to come.",
    "keep_special": "Cost of playing a special card that has no points.",
    "play_points": "Worth of a point on a special card that is played.",
    # Whether to stay in
    "pass_card": "Worth of the card drawn for passing, in cards.",
    "opening": "Worth of a first play, beyond what it may win.",
    "opening_crowd": "More worth, for each rival still to make a first play.",
    "opening_late": "More worth, for each visit gone by.",
    "staying": "Worth of a later play, beyond what it may win.",
    "staying_long": "More worth, for each play already made.",
    "staying_late": "More worth, for each visit gone by.",
    "last_of_two": "Cost of perhaps drafting last, with one rival still in, in cards.",
    "last_of_three": "The same, with two rivals.",
    "last_if_content": "More cost, times the chance that every rival now withdraws.",
    "white_on_display": "Cost of leaving a white card on display to rivals, in cards.",
    "spoil": "Worth of levelling with a rival who would win a palace.",
    "spoil_elephant": "The same for the province tile, for each point that it would score.",
    "spoil_leader": "Adds to the multiplier of both, if no other rival has more points.",
    # What rivals will do
    "rival_passes": "Chance that a rival who has not played withdraws.",
    "rival_quits": "Chance that one who has played withdraws with nothing.",
    "rival_content": "Chance that one who would win one prize withdraws.",
    "rival_sated": "Chance that one who would win more withdraws.",
    "rival_has_tile": "Added chance, if the province tile is among them.",
    "rival_tired": "Added chance, for each play that the rival has made.",
    "rival_rich": "Less chance, for each card in the rival's hand.",
    "rival_stuck": "How surely a playable card keeps a rival in.",
    "unknown_fresh": "An unknown card against a known one, before a rival has a colour.",
    "unknown_bound": "The same, once the rival has a colour.",
    "rival_extras": "A symbol on a known white card, against one on a coloured card.",
    "rival_specials": "The same, on a special card.",
    "rival_choice": "How much other cards distract a rival from a symbol.",
    "fresh_courtier": "How readily a rival opens with a courtier.",
    "fresh_mogul": "How readily a rival opens with the mogul.",
    "fresh_elephant": "How readily a rival opens with an elephant.",
    "bound_courtier": "How readily a rival adds a courtier later.",
    "bound_mogul": "How readily a rival adds the mogul later.",
    "bound_elephant": "How readily a rival adds an elephant later.",
    "rival_greed": "More readiness for elephants, for each point the tile would score.",
    "rival_defends": "More readiness for a symbol that the rival has already played.",
    "rival_wants_token": "More readiness for a courtier whose token would buy a card.",
    "double_symbol": "Chance that a rival who adds a courtier or mogul adds two.",
    "double_elephant": "Chance that a rival who adds an elephant adds two.",
    "double_extras": "Added chance, if a known white or special card has that symbol.",
    "triple": "Chance that a rival who adds two adds three.",
    "tie_holds": "How much a rival's means to break a tie keep the rival in.",
    # Fighting on
    "fight_symbol": "Chance of winning a courtier or the mogul later, with equal forces.",
    "fight_elephant": "Chance of winning the province tile later, with equal forces.",
    "fight_edge": "Added chance, for each symbol more than the strongest rival can muster.",
    "fight_most": "The highest that chance gets.",
    "fight_behind": "Multiplies that chance while a rival leads.",
    "fight_untouched": "Multiplies that chance for a symbol not yet played.",
    "fight_alone": "Multiplies that chance once every rival has withdrawn.",
    "fight_cost": "What winning later costs, in cards.",
    "fight_extras": "A symbol in reserve on a white or special card, against a coloured one.",
    "fight_depth": "Added chance, for each card left in the colour.",
    "muster_fresh": "The share of a rival's symbols in hand that will be played, at first.",
    "muster_bound": "The same, once the rival has a colour.",
    # Drafting, against a coloured card's courtier as 1
    "draft_mogul": "Worth of a mogul on a card to draft.",
    "draft_elephant": "Worth of an elephant.",
    "draft_for_tile": "More worth, for each point that the next province tile would score.",
    "draft_for_goods": "More worth, for each good held.",
    "draft_elephant_late": "More worth, for each visit gone by.",
    "draft_for_token": "More worth of a courtier whose next token buys a card.",
    "draft_for_special": "More worth of a courtier, for each point its card earns a visit.",
    "draft_special_fades": "How much of that is gone by the end.",
    "draft_white": "More worth of a white card.",
    "draft_white_elephant": "More worth, if it shows an elephant.",
    "draft_white_glut": "Less worth, for each white card held.",
    "draft_colour": "Worth for each card held of the same colour.",
    "draft_new_colour": "Worth of a colour that is not held.",
    "draft_longest": "Worth of adding to the longest colour.",
    "draft_pair": "Worth of a second card of a colour.",
    "draft_match": "Worth for each matching courtier or mogul held in the same colour.",
    "draft_herd": "Worth for each matching elephant held in the same colour.",
    "draft_variety": "Worth of a symbol that is nowhere in hand.",
    "draft_stock": "Worth for each matching courtier or mogul anywhere in hand.",
    "draft_stock_elephant": "Worth for each matching elephant anywhere in hand.",
    "draft_end": "Worth of a point that the card would score at the end.",
}


class NamedNumbers:
    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> float: ...

        def __setattr__(self, name: str, value: float) -> None: ...


class Weights(NamedNumbers, Record):
    """`Mind.weights`, by name."""

    __annotations__ = dict.fromkeys(MEANINGS, float)


_weights_at = at_address(Weights)


@kernel
def weights_of(mind: Mind) -> Weights:
    return _weights_at(mind.weights.ctypes.data)
