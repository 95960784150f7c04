"""The tables behind names in Latin letters and descriptions in English."""
