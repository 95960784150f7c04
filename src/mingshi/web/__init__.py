"""The review page, the HTTP API and the report. `app.py` puts the server together."""
