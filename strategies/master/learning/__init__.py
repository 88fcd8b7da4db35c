"""How a master learns: by playing itself, and fitting its networks to what came of its moves."""
