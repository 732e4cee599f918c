"""The MCP server: the way in for the model."""
