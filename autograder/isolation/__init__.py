"""Start the processes that run students' code, in a sandbox, and talk to them."""
