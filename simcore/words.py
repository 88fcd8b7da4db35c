"""The game's fixed vocabulary, and the room that the engine's arrays leave for an edition."""

COURTIERS = ("vizier", "general", "monk", "princess")
SYMBOLS = (*COURTIERS, "mogul", "elephant")
COLOURS = ("red", "yellow", "green", "violet")
GROUPS = (*COLOURS, "white", "special")
GOODS = ("rice", "tea", "spice", "jewel")
SOURCES = ("goods", "palaces", "connections", "bonus", "special", "hand", "start")
START_PLAYERS = ("rotate", "trailing", "leading")
TURN_ORDERS = ("clockwise", "trailing", "leading")
EVENTS = ("visit_opens", "play", "withdraw", "visit_ends", "game_ends")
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
MAX_TILE_GOODS = 8
MAX_POINTS = 1000
