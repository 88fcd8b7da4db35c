"""The paragraphs that open a study's sections. They say what was done, never what was found."""

MIXED = (
    "A strategy is a computer player's way of playing. Here they all sit at mixed tables. Each "
    "deal is played once with each of them in each seat, so that none gains from a lucky seat or "
    "hand."
)
MATCHUPS = (
    "The {} strategies under study now play only one another, at tables of {}: first as mixed as "
    "can be, and then in every proportion. A matchup puts one alone against a table of another. "
    "The equilibrium is the mix that a group would settle on if each player kept switching to "
    "whatever wins most."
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
HANDS = (
    "Hands are dealt at random, so any difference here comes from the cards. More of one thing "
    "means less of another; the second figure changes one and holds the other two level."
)
BOARD = (
    "The provinces are visited in a random order that ends at the capital, and the bonus tiles lie "
    "on the fortresses at random. The maps are schematic."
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
    "Each variant was played for {}, on the same deals as the game as it is. The early and late "
    "leaders are those after a third and two thirds of the visits. A fight's length is the most "
    "cards that one player plays in a visit."
)
REMEDIES = (
    "We looked for a remedy for each fault on page one, and tested what we found on deals that had "
    "no part in choosing it. A remedy is tested alone, so two should be tried together before both "
    "are adopted. The changed rules are saved with this report's data, as {}."
)
NO_REMEDY = (
    "This study recommends no fix. It tests one only for a fault that page one shows: a handicap "
    "for unfair seats, a variant that clearly weakens a dominant plan, or a weaker version of the "
    "strongest special card."
)
HANDICAP = (
    "We searched for the smallest handicap that evens the seats: starting points first, then a "
    "tie-break or extra cards. A handicap fitted to strong players may hurt beginners, so other "
    "tables are shown too, beside other rules for who starts each visit."
)
