"""What the report and the server's pages share. It knows of neither."""
