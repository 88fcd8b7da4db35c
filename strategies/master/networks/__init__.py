"""The networks that ship, as benchmarks/train_master.py wrote them."""
