"""The rows of the table. Each module yields the lines of one or more of them."""
