from mingshi.cli import main

if __name__ == "__main__":
    try:
        main()
    finally:
        # Under -m, CPython dies by a Ctrl-C that fell within generated code, such as a dataclass's,
        # even though it was handled. Running any such code makes it forget.
        exec("")
