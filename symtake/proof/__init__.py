"""Proofs and counterexamples.

A proof is trusted through `certificate`, `rules`, `translation`, `normal`, `terms` and `regions`.
The search, in `prover` and `gosper`, only proposes steps; nothing there can make a claim proved.
"""
