"""Copies, giveaway columns, and the choice of an honest split."""
