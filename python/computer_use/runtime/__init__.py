"""The one pipeline that every front end goes through."""
