"""The typed records that cross module borders."""
