"""The game's fixed vocabulary, and the room that the engine's arrays leave for an edition."""

COURTIERS = ("vizier", "general", "monk", "princess")
SYMBOLS = (*COURTIERS, "mogul", "elephant")
COLOURS = ("red", "yellow", "green", "violet")
GROUPS = (*COLOURS, "white", "special")
GOODS = ("rice", "tea", "spice", "jewel")
SOURCES = ("goods", "palaces", "connections", "bonus", "special", "hand", "start")
ALL_SOURCES = (*SOURCES, "house")  # the published game has no house rules
START_PLAYERS = ("rotate", "trailing", "leading")
TURN_ORDERS = ("clockwise", "trailing", "leading")
EVENTS = (
    *("game_starts", "visit_opens", "play", "build"),
    *("withdraw", "draft", "visit_ends", "game_ends"),
)
BANS = (*COURTIERS, "crown", "elephant", "white", "special", "pass")

MAX_SEATS = 5
PLAYER_COUNTS = tuple(range(2, MAX_SEATS + 1))
# Two players are our own variant, which a command plays only when it is asked to.
PUBLISHED_COUNTS = PLAYER_COUNTS[1:]
PLAYER_RANGE = f"{PLAYER_COUNTS[0]} to {PLAYER_COUNTS[-1]} players"
MAX_PROVINCES = 16
MAX_CITIES = 64
MAX_GROUP_CARDS = 32
MAX_DISPLAY = 40
MAX_GIFTS = 32
MAX_HOUSE_RULES = 16
MAX_ACTIONS = 48  # in all of an edition's house rules
MAX_OPTIONS = 6
MAX_COUNTERS = 8
MAX_DEALT = 24  # values that a counter is dealt from
MAX_TILE_GOODS = 8
MAX_POINTS = 1000
