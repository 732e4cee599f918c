"""Signs that a context is wearing out, and reminders for the model when it goes in circles."""
