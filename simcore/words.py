"""The game's fixed vocabulary, and the room that the engine's arrays leave for an edition."""

COURTIERS = ("vizier", "general", "monk", "princess")
SYMBOLS = (*COURTIERS, "mogul", "elephant")
COLOURS = ("red", "yellow", "green", "violet")
GROUPS = (*COLOURS, "white", "special")
GOODS = ("rice", "tea", "spice", "jewel")
SOURCES = ("goods", "palaces", "connections", "bonus", "special", "hand", "start")
START_PLAYERS = ("rotate", "trailing", "leading")
BANS = (*COURTIERS, "crown", "elephant", "white", "special", "pass")

PLAYER_COUNTS = (3, 4, 5)
MAX_SEATS = 5
MAX_PROVINCES = 16
MAX_CITIES = 64
MAX_GROUP_CARDS = 32
MAX_DISPLAY = 40
MAX_GIFTS = 32
MAX_TILE_GOODS = 8
MAX_POINTS = 1000
