"""The MCP server. Its SDK is slow to import, so only the `mcp` command imports this."""
