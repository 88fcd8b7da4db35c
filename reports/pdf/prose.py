"""The paragraphs that open a study's sections. They say what was done, never what was found."""

BASELINE = (
    "These findings are about the game before any change. They come from other games than the "
    "comparison's, so the figures differ by chance."
)
RANKING = (
    "A change is clear if it is too large to be chance, allowing for how many are compared here. "
    "An edition scores 1 for each clear gain of this many percentage points, and loses 1 for such "
    "a loss: {}. The weights are our own choice. Among equal scores the game as it is goes first, "
    "and the order of the rest may be chance."
)
STARRED = (
    "Changes of rates are in percentage points. "
    "* Still clear of 0 after allowing for the number of comparisons."
)
LADDER = (
    "Each finding was measured along a ladder of players, from the weakest: {}. What grows with "
    "skill will matter more to a group as it learns the game, and what fades is a beginners' "
    "matter. What flips cannot be mended for one kind of table without harming another."
)
CURVES = (
    "One player's tastes are tilted towards a plan, from slightly to extremely, while the others "
    "play as usual. How far it follows the plan is the share of turns on which it would move "
    "otherwise than they would. A plan is dominant if any point of its curve is 5 percentage "
    "points over an even share. Otherwise it is a trap if, followed on one turn in six, it is 5 "
    "points under, and viable if it is not. The usual play already mixes the plans as well as "
    "these players know how, so a plan that only matches it is doing well."
)
CARDS = (
    "The special cards are dealt out before the first visit, one to a seat, and each takes every "
    "seat in turn. The figure is the win rate of whoever starts with a card, and may lose it."
)
TENSION = (
    "These measures go by the chance of winning that the scores show as each visit opens, so they "
    "can be compared between long games and short ones."
)
MIXED = (
    "A strategy is a computer player's way of playing. Here they all sit at mixed tables. Each "
    "deal is played once with each of them in each seat, so that none gains from a lucky seat or "
    "hand."
)
MATCHUPS = (
    "The {} strategies under study now play only one another, at tables of {}: first as mixed as "
    "can be, and then in every proportion. A matchup puts one alone against a table of another."
)
EQUILIBRIUM = (
    "The equilibrium is the mix that a group would settle on if each player kept switching to "
    "whatever wins most."
)
EDGE = (
    "A group of these players who kept switching to whatever wins most would drift towards {}. "
    "Any edge does that in the end, however small, so it says nothing about how large the edge "
    "is, or about other players. This report's JSON has the equilibrium itself."
)
SEATS = (
    "Seats count clockwise from the player who starts the first visit. With the same strategy in "
    "every seat, any difference comes from the rules. How large it is depends on how many play, "
    "and how well."
)
SOURCES = (
    "To see how much one part of the setup matters, we keep it the same for many games while "
    "everything else is dealt afresh. Its share is how much of the variation in winning it "
    "explains on its own."
)
HANDS = "Hands are dealt at random, so any difference here comes from the cards."
BOARD = (
    "The provinces are visited in a random order that ends at the capital, and the bonus tiles lie "
    "on the fortresses at random. Maps are schematic."
)
SETUPS = (
    "We searched many setups for the most fair and the least fair, and then played those two on "
    "fresh deals. They are saved with this report's data as {}."
)
POINTS = (
    "Points come from goods; from building palaces in the visited province; from connections by "
    "road to palaces in other provinces; from bonus tiles; from special cards; and from the hand "
    "at the end."
)
LEAD = (
    "A game stays tense if an early lead counts for little and a late one for more. Players who "
    "are level share their place."
)
WORTH = (
    "We measure worth by experiment. Seat {} is given one thing at the start, or is forbidden one "
    "thing all game, and plays the same deals as it did without the change."
)
BELIEFS = (
    "These beliefs come from players' reviews and advice. The test of each, and the result that "
    "it needs, were fixed before any game was played. A belief is contradicted if the effect "
    "clearly falls short of that, even where some effect is there."
)
VARIANTS = (
    "Each of these was played for {} {}, on the same deals as the game as it is. They show where "
    "to look, and are not recommendations."
)
REMEDIES = (
    "We looked for a remedy for each fault, and tested what we found on deals that had no part in "
    "choosing it. A remedy is tested alone, so two should be tried together before both are "
    "adopted. The changed rules are saved with this report's data, as {}."
)
NO_REMEDY = (
    "This study tested no remedy. It tests one only for a clear fault that no checking player "
    "contradicts, and only if its search of handicaps and rule changes finds one that seems to "
    "help. A small study searches only handicaps."
)
