"""The stages of study/dvc.yaml."""
