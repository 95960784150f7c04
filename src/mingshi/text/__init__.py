"""Text handling that both engines share."""
