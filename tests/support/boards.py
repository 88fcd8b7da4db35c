"""An edition whose board is as large and as awkwardly named as the limits allow."""

CITY_NAMES = ["Fatehpur Sikri", "</script>", "$x_1$", "Āgrā", "<b>é</b>", "__proto__"]


def largest_board(place=lambda column, row: [column * 1000, -row * 800]):
    """16 provinces of 4 cities on an 8 by 8 grid, with roads along it and one over a city."""
    cities = [*CITY_NAMES, *(f"c{number}" for number in range(len(CITY_NAMES), 64))]
    names = ["<i>Rājputāna</i>", "constructor", *(f"P{number}" for number in range(3, 17))]
    provinces = {name: {} for name in names}
    roads = [[cities[8], cities[10]]]
    for index, city in enumerate(cities):
        row, column = divmod(index, 8)
        provinces[names[row // 2 * 4 + column // 2]][city] = place(column, row)
        roads += [[city, cities[index + 1]]] if column < 7 else []
        roads += [[city, cities[index + 8]]] if row < 7 and column % 2 else []
    return {
        "extends": "standard@1",
        "replace": ["board.provinces", "tiles.bonus"],
        "tiles": {"province": [["rice", "tea", "jewel"]] * 16, "bonus": {"+10": 1, "rice": 1}},
        "specials": {
            "points": {"tokens": 0},
            "<u>bazaar</u>": {
                "won_with": "princess",
                "symbols": ["monk", "mogul"],
                "draw": 1,
                "points": 1,
                "returns": False,
            },
        },
        "board": {
            "provinces": provinces,
            "roads": roads,
            "capital": "c63",
            "fortresses": [cities[0], cities[1], "c63"],
        },
    }
