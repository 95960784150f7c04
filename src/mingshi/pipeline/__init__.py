"""What `Linker` does around an engine: taking documents, choosing the engine, finishing rows."""
