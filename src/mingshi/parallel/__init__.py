"""One job on several cores or machines. How it is run never changes its result."""
