"""Context pressure: how full the window is."""
