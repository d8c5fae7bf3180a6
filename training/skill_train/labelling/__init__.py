"""Public solutions to manifests: who wrote each file, when, and how they were rated then."""
