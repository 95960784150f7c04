"""Learn how firms' names are shortened, and when a text means the firm."""
