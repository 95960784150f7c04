"""Measurements of mingshi beside other tools. Each command takes the data folder."""
