"""Forward passes written for speed, for the architectures that the profiles use."""
