"""params.yaml: its type, its profiles and its migrations."""
