"""The review pages and the HTTP API. `app.py` puts the server together."""
