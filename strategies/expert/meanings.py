"""The expert's weights: each one's name, tuning step and meaning. Values are in tuned.toml.

Worth is in points. "In cards" means in multiples of what a card in hand is worth now.
"""

from typing import TYPE_CHECKING

from tajsim.simcore.engine.jit import Record
from tajsim.simcore.engine.pointers import at_address

# A step of 0 marks a bias: neutral as shipped, and there for scripts to set.
MEANINGS = (
    ("goods_taste", 0, "Multiplies the worth of goods."),
    ("connection_taste", 0, "Multiplies the worth of connections."),
    ("token_taste", 0, "Multiplies the worth of tokens and special cards."),
    ("card_taste", 0, "Multiplies the worth of cards in hand."),
    ("pass_bonus", 0, "Points added to withdrawing without having played."),
    ("stay_bonus", 0, "Points added to playing on while a rival is still in."),
    # Goods
    ("goods_now", 0.1, "Worth of a point that a province tile scores now."),
    ("goods_to_come", 0.04, "Worth of a good, for each of its kind on later province tiles."),
    ("goods_momentum", 0.015, "The same, for each of its kind already held."),
    ("goods_hunger", 0.008, "The same, for each good of any kind already held."),
    ("goods_time", 0.03, "Worth of a good, for each visit to come."),
    ("goods_denial", 0.08, "Worth of a point that the tile would score for the keenest rival."),
    ("leader_denial", 0.08, "The same again, if no other rival has more points."),
    # Palaces
    ("palace", 0.25, "Worth of a first palace in a province, beyond what it scores."),
    ("second_palace", 0.2, "Worth of each further palace, beyond what it scores."),
    ("second_site", 0.15, "How much of the second-best city's worth a further palace gains."),
    ("site_kept", 0.1, "How much of the best city's worth survives each rival still in."),
    ("connection_now", 0.12, "Worth of a point that connections score now."),
    ("roads_ahead", 0.06, "Worth of a road from a city to a province still to come."),
    ("roads_soon", 0.06, "More worth, if that province is one of the next two."),
    ("roads_chain", 0.03, "More worth, for each province that the city is joined to."),
    ("chain_ahead", 0.03, "Worth of a road ahead from the rest of the city's chain."),
    ("chain_squared", 0.01, "More worth, for each province of that chain."),
    ("bonus_tile", 0.12, "Worth of a point of a bonus tile's worth."),
    ("card_tile", 0.25, "Worth of the bonus tile that draws a card, in cards."),
    ("build_tile", 0.25, "Multiplies a bonus tile's worth when choosing a city."),
    ("build_tile_first", 0.4, "Adds to that, if another palace follows."),
    ("build_block", 0.25, "Worth of taking a city next to the palace of a rival still in."),
    ("build_crown_free", 0.3, "Worth of putting the crown on a free city."),
    # Tokens and special cards
    ("special_points", 0.12, "Worth of a special card for one visit, for each point on it."),
    ("special_elephant", 0.2, "The same, for each elephant on it."),
    ("special_symbol", 0.2, "The same, for each other symbol on it."),
    ("special_colour", 0.2, "The same, for freeing the colour."),
    ("special_span", 0.7, "The most visits for which a special card is expected to be kept."),
    ("special_end", 0.3, "Worth of a special card's point at the end."),
    ("token_step", 0.08, "The share of a special card's worth in a token that does not buy it."),
    ("token_step_fades", 0.7, "Visits to come at which that share is halved."),
    ("token_held", 0.12, "Multiplies a token's worth, if its card is already held."),
    ("token_defence", 0.12, "The share of a held card's worth in denying a rival its last token."),
    ("token_race", 0.1, "The same share, if the card is not held."),
    ("token_theft", 0.1, "Added share, if a rival holds the card."),
    # What cards in hand are worth
    ("card", 0.15, "Worth of a card in hand."),
    ("card_scarce", 0.7, "More worth, divided by one more than the cards in hand."),
    ("card_growth", 0.25, "More worth by the end of the game, as prizes grow."),
    ("card_glut", 0.025, "How fast that worth fades with more cards than visits to come."),
    ("card_lead", 0.006, "More worth, for each point of lead over the best rival."),
    ("keep_mogul", 0.07, "Cost of playing a mogul rather than a courtier, in cards."),
    ("keep_elephant", 0.07, "Cost of playing an elephant rather than a courtier, in cards."),
    ("keep_for_tile", 0.015, "More cost, for each point that the next province tile would score."),
    ("keep_for_token", 0.1, "Cost of playing a courtier whose next token buys a card, in cards."),
    ("keep_white", 0.12, "More cost of playing a white card, in cards."),
    ("keep_long", 0.03, "More cost, for each card held of the same colour, in cards."),
    ("keep_single", 0.1, "More cost of playing the only card of a colour, in cards."),
    ("keep_end", 0.15, "Worth of a point that a card would score at the end."),
    ("keep_end_fades", 0.2, "How fast that fades with the visits to come."),
    ("keep_special", 0.15, "Cost of playing a special card that has no points."),
    ("play_points", 0.15, "Worth of a point on a special card that is played."),
    # Whether to stay in
    ("pass_card", 0.15, "Worth of the card drawn for passing, in cards."),
    ("opening", 0.25, "Worth of a first play, beyond what it may win."),
    ("opening_crowd", 0.12, "More worth, for each rival still to make a first play."),
    ("staying", 0.25, "Worth of a later play, beyond what it may win."),
    ("staying_long", 0.12, "More worth, for each play already made."),
    ("last_of_two", 0.12, "Cost of perhaps drafting last, with one rival still in, in cards."),
    ("last_of_three", 0.1, "The same, with two rivals."),
    ("last_if_content", 0.15, "More cost, times the chance that every rival now withdraws."),
    ("white_on_display", 0.08, "Cost of leaving a white card on display to rivals, in cards."),
    ("spoil", 0.15, "Worth of levelling with a rival who would win a palace."),
    ("spoil_elephant", 0.05, "The same for the province tile, for each point that it would score."),
    ("spoil_leader", 0.25, "Adds to the multiplier of both, if no other rival has more points."),
    # What rivals will do
    ("rival_passes", 0.08, "Chance that a rival who has not played withdraws."),
    ("rival_quits", 0.1, "Chance that one who has played withdraws with nothing."),
    ("rival_content", 0.1, "Chance that one who would win one prize withdraws."),
    ("rival_sated", 0.1, "Chance that one who would win more withdraws."),
    ("rival_has_tile", 0.12, "Added chance, if the province tile is among them."),
    ("rival_stuck", 0.7, "How surely a playable card keeps a rival in."),
    ("unknown_fresh", 0.25, "An unknown card against a known one, before a rival has a colour."),
    ("unknown_bound", 0.1, "The same, once the rival has a colour."),
    ("rival_extras", 0.4, "A symbol on a known white card, against one on a coloured card."),
    ("rival_specials", 1.0, "The same, on a special card."),
    ("rival_choice", 0.06, "How much other cards distract a rival from a symbol."),
    ("fresh_courtier", 0.2, "How readily a rival opens with a courtier."),
    ("fresh_mogul", 0.2, "How readily a rival opens with the mogul."),
    ("fresh_elephant", 0.4, "How readily a rival opens with an elephant."),
    ("bound_courtier", 0.4, "How readily a rival adds a courtier later."),
    ("bound_mogul", 0.4, "How readily a rival adds the mogul later."),
    ("bound_elephant", 0.7, "How readily a rival adds an elephant later."),
    (
        "rival_greed",
        0.15,
        "More readiness for elephants, for each point that the tile would score.",
    ),
    ("rival_defends", 0.4, "More readiness for a symbol that the rival has already played."),
    ("double_symbol", 0.06, "Chance that a rival who adds a courtier or mogul adds two."),
    ("double_elephant", 0.1, "Chance that a rival who adds an elephant adds two."),
    ("double_extras", 0.12, "Added chance, if a known white or special card has that symbol."),
    ("triple", 0.12, "Chance that a rival who adds two adds three."),
    ("tie_holds", 0.12, "How much a rival's means to break a tie keep the rival in."),
    # Fighting on
    ("fight_symbol", 0.1, "Chance of winning a courtier or the mogul later, with equal forces."),
    ("fight_elephant", 0.1, "Chance of winning the province tile later, with equal forces."),
    ("fight_edge", 0.04, "Added chance, for each symbol more than the strongest rival can muster."),
    ("fight_most", 0.12, "The highest that chance gets."),
    ("fight_behind", 0.12, "Multiplies that chance while a rival leads."),
    ("fight_untouched", 0.15, "Multiplies that chance for a symbol not yet played."),
    ("fight_alone", 0.2, "Multiplies that chance once every rival has withdrawn."),
    ("fight_cost", 0.2, "What winning later costs, in cards."),
    (
        "fight_extras",
        0.2,
        "A symbol in reserve on a white or special card, against a coloured one.",
    ),
    ("fight_depth", 0.03, "Added chance, for each card left in the colour."),
    ("muster_fresh", 0.08, "The share of a rival's symbols in hand that will be played, at first."),
    ("muster_bound", 0.15, "The same, once the rival has a colour."),
    # Drafting, against a coloured card's courtier as 1
    ("draft_mogul", 0.2, "Worth of a mogul on a card to draft."),
    ("draft_elephant", 0.2, "Worth of an elephant."),
    ("draft_for_tile", 0.04, "More worth, for each point that the next province tile would score."),
    ("draft_for_token", 0.25, "More worth of a courtier whose next token buys a card."),
    (
        "draft_for_special",
        0.15,
        "More worth of a courtier, for each point that its card earns a visit.",
    ),
    ("draft_white", 0.4, "More worth of a white card."),
    ("draft_white_elephant", 0.3, "More worth, if it shows an elephant."),
    ("draft_white_glut", 0.2, "Less worth, for each white card held."),
    ("draft_colour", 0.15, "Worth for each card held of the same colour."),
    ("draft_new_colour", 0.25, "Worth of a colour that is not held."),
    ("draft_longest", 0.25, "Worth of adding to the longest colour."),
    ("draft_match", 0.1, "Worth for each matching courtier or mogul held in the same colour."),
    ("draft_herd", 0.07, "Worth for each matching elephant held in the same colour."),
    ("draft_variety", 0.2, "Worth of a symbol that is nowhere in hand."),
    ("draft_end", 0.5, "Worth of a point that the card would score at the end."),
)


class _Named:
    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> float: ...


class Weights(_Named, Record):
    """`Mind.weights`, by name."""

    __annotations__ = {name: float for name, _, _ in MEANINGS}


weights_at = at_address(Weights)
