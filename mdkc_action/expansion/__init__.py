"""Templates, conditions and includes, which are read and never run. `passes.py` lists them in their order."""
