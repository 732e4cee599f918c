"""Moves data between machines: `phoenix export`, and `phoenix import` of its folder."""
