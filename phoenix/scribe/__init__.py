"""A model that reads the dialogue in the background. Code verifies what it says, and keeps that."""
